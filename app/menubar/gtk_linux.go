//go:build production || dev

package menubar

/*
#cgo pkg-config: gtk+-3.0
#include <stdlib.h>

void menubar_schedule(void);
void menubar_shade(int dark);
void *menubar_menu(int place, char *label);
void menubar_separator(void *menu);
void menubar_item(void *menu, char *id, char *label, char *keys, int enabled, int checked);
*/
import "C"

import (
	"context"
	"reflect"
	"strings"
	"sync/atomic"
	"unsafe"
)

type bar struct {
	menus  []Menu
	choose func(id string)
}

var (
	wanted atomic.Pointer[bar]
	// shown is used on GTK's thread only.
	shown = map[int]Menu{}
)

// Show goes to GTK itself. Wails cannot change the bar of an open window there, and its accelerators take keys from text fields.
func Show(_ context.Context, menus []Menu, choose func(id string)) {
	wanted.Store(&bar{menus, choose})
	C.menubar_schedule()
}

// SetTheme asks for the light or the dark variant of the system's GTK theme.
func SetTheme(_ context.Context, theme string) {
	C.menubar_shade(map[string]C.int{"light": -1, "dark": 1}[theme])
}

//export menubarFill
func menubarFill() {
	for place, each := range wanted.Load().menus {
		// Filling a menu closes it, should it be open.
		if !reflect.DeepEqual(each, shown[place]) {
			fill(place, each)
			shown[place] = each
		}
	}
}

//export menubarChosen
func menubarChosen(id *C.char) {
	// GTK has flipped the item's check mark, whatever comes of the action.
	clear(shown)
	C.menubar_schedule()
	go wanted.Load().choose(C.GoString(id))
}

func fill(place int, each Menu) {
	var texts []*C.char
	text := func(s string) *C.char {
		texts = append(texts, C.CString(s))
		return texts[len(texts)-1]
	}
	flag := map[bool]C.int{true: 1}
	list := C.menubar_menu(C.int(place), text(each.Label))
	for _, item := range each.Items {
		if item.StartsGroup {
			C.menubar_separator(list)
		}
		checked := C.int(-1)
		if item.Checked != nil {
			checked = flag[*item.Checked]
		}
		C.menubar_item(list, text(item.ID), text(item.Label), text(gtkKeys.Replace(strings.Join(item.Keys, ""))), flag[!item.Disabled], checked)
	}
	for _, each := range texts {
		C.free(unsafe.Pointer(each))
	}
}

var gtkKeys = strings.NewReplacer("Mod", "<Control>", "Alt", "<Alt>", "Shift", "<Shift>", "Arrow", "", "Enter", "Return",
	"Backspace", "BackSpace", "Space", "space", ",", "comma", ".", "period", "?", "question", "/", "slash", "\\", "backslash",
	"+", "plus", "-", "minus", "=", "equal", "[", "bracketleft", "]", "bracketright")
