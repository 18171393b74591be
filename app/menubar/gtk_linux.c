//go:build production || dev

#include <gtk/gtk.h>
#include "_cgo_export.h"

static GtkWidget *bar;

static void find_bar(GtkWidget *widget, gpointer unused) {
  if (GTK_IS_MENU_BAR(widget)) bar = widget;
  else if (GTK_IS_WINDOW(widget) || GTK_IS_BOX(widget)) gtk_container_foreach(GTK_CONTAINER(widget), find_bar, NULL);
}

static gboolean fill(gpointer unused) {
  GList *windows = gtk_window_list_toplevels();
  bar = NULL;
  g_list_foreach(windows, (GFunc)find_bar, NULL);
  g_list_free(windows);
  if (bar) menubarFill();
  return G_SOURCE_REMOVE;
}

void menubar_schedule(void) { g_idle_add(fill, NULL); }

static gboolean shade(gpointer wanted) {
  static const char *setting = "gtk-application-prefer-dark-theme";
  static int shown;
  int dark = GPOINTER_TO_INT(wanted);
  // GTK reads its whole theme again, even when nothing changes.
  if (dark == shown) return G_SOURCE_REMOVE;
  shown = dark;
  if (dark) g_object_set(gtk_settings_get_default(), setting, dark > 0, NULL);
  else gtk_settings_reset_property(gtk_settings_get_default(), setting);
  return G_SOURCE_REMOVE;
}

// dark is 1 for dark, -1 for light and 0 for the system's choice.
void menubar_shade(int dark) { g_idle_add(shade, GINT_TO_POINTER(dark)); }

// Gives the heading at that place a new, empty menu.
void *menubar_menu(int place, char *label) {
  GList *headings = gtk_container_get_children(GTK_CONTAINER(bar));
  GtkWidget *heading = g_list_nth_data(headings, place);
  g_list_free(headings);
  if (!heading) {
    heading = gtk_menu_item_new();
    gtk_menu_shell_append(GTK_MENU_SHELL(bar), heading);
  }
  gtk_menu_item_set_label(GTK_MENU_ITEM(heading), label);
  GtkWidget *old = gtk_menu_item_get_submenu(GTK_MENU_ITEM(heading)), *menu = gtk_menu_new();
  if (old) {
    if (gtk_widget_get_mapped(old)) gtk_menu_shell_cancel(GTK_MENU_SHELL(bar));
    gtk_widget_destroy(old);
  }
  gtk_menu_item_set_submenu(GTK_MENU_ITEM(heading), menu);
  gtk_widget_show(heading);
  return menu;
}

static void append(void *menu, GtkWidget *item) {
  gtk_menu_shell_append(GTK_MENU_SHELL(menu), item);
  gtk_widget_show(item);
}

void menubar_separator(void *menu) { append(menu, gtk_separator_menu_item_new()); }

static void chosen(GtkWidget *item, gpointer unused) { menubarChosen(g_object_get_data(G_OBJECT(item), "id")); }

// The keys are only shown. checked is -1 for an item without a check mark.
void menubar_item(void *menu, char *id, char *label, char *keys, int enabled, int checked) {
  GtkWidget *item = checked < 0 ? gtk_menu_item_new_with_label(label) : gtk_check_menu_item_new_with_label(label);
  if (checked > 0) gtk_check_menu_item_set_active(GTK_CHECK_MENU_ITEM(item), TRUE);
  guint key;
  GdkModifierType modifiers;
  gtk_accelerator_parse(keys, &key, &modifiers);
  gtk_accel_label_set_accel(GTK_ACCEL_LABEL(gtk_bin_get_child(GTK_BIN(item))), key, modifiers);
  gtk_widget_set_sensitive(item, enabled);
  g_object_set_data_full(G_OBJECT(item), "id", g_strdup(id), g_free);
  g_signal_connect(item, "activate", G_CALLBACK(chosen), NULL);
  append(menu, item);
}
