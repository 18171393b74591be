package service

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"troupe/backend/edit"
	"troupe/backend/importer"
	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

var errPreview = errors.New("only a preview")

// Import adds a file's or a pack's workflows and roles to the library, all or none.
func (w *Workflows) Import(request ImportRequest) (Imported, error) {
	read, err := readImport(request)
	if err != nil {
		return Imported{}, err
	}
	imported := Imported{Warnings: orEmpty(read.Warnings), Workflows: []ImportedWorkflow{}, Roles: []string{}}
	err = w.db.Atomically(func(db *store.Store) error {
		if err := imported.addRoles(db, read); err != nil {
			return err
		}
		if err := imported.addWorkflows(db, read.Workflows, request.KeepBoth); err != nil || !request.Preview {
			return err
		}
		return errPreview
	})
	if err != nil && !errors.Is(err, errPreview) {
		return Imported{}, err
	}
	return imported, nil
}

func readImport(request ImportRequest) (read *importer.Import, err error) {
	name := cmp.Or(request.Path, "the files")
	switch {
	case request.Path != "":
		read, err = readPath(request.Path)
	case len(request.Files) == 0:
		return nil, refuse(Invalid, "There is nothing to import.")
	default:
		files, start := fstest.MapFS{}, "."
		for _, file := range request.Files {
			files[path.Clean(file.Name)] = &fstest.MapFile{Data: file.Data}
		}
		if len(request.Files) == 1 {
			name = path.Clean(request.Files[0].Name)
			start = name
		}
		read, err = importer.Read(files, start)
	}
	if refusal, ok := errors.AsType[*importer.Refusal](err); ok {
		return nil, refuseProblems("Cannot import "+name+".", refusal.Problems)
	}
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok && request.Path != "" && path.Base(unreadable.Path) == filepath.Base(name) {
		err = unreadable.Err
	}
	if err != nil {
		return nil, refuse(Invalid, "%s", sentence(fmt.Sprintf("Cannot import %s: %v", name, err)))
	}
	return read, nil
}

// readPath keeps a pack within its own folder, whatever its links say.
func readPath(chosen string) (*importer.Import, error) {
	chosen, err := filepath.EvalSymlinks(chosen)
	if err != nil {
		return nil, err
	}
	folder, name := filepath.Dir(chosen), filepath.Base(chosen)
	if info, err := os.Stat(chosen); err == nil && info.IsDir() {
		folder, name = chosen, "."
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	return importer.Read(root.FS(), name)
}

func (i *Imported) warn(format string, args ...any) {
	i.Warnings = append(i.Warnings, fmt.Sprintf(format, args...))
}

// addRoles never replaces a role: one that differs from its namesake gets another name.
func (i *Imported) addRoles(db *store.Store, read *importer.Import) error {
	for _, role := range read.Roles {
		held, taken, err := roleShelf.Get(db, role.Name)
		if err != nil {
			return err
		}
		if taken && bytes.Equal(workflow.ValueOf(held), workflow.ValueOf(role)) {
			continue
		}
		if taken {
			if role.Name, err = freeRoleName(db, held.Name+" imported"); err != nil {
				return err
			}
			i.warn("The library has another role named %s, which stays as it is. The imported one is named %s.", held.Name, role.Name)
			for _, doc := range read.Workflows {
				if _, own := doc.Role(held.Name); !own {
					edit.Recast(doc, map[string]string{held.Name: role.Name})
				}
			}
		}
		if err := roleShelf.Put(db, role.Name, role); err != nil {
			return err
		}
		i.Roles = append(i.Roles, role.Name)
	}
	return nil
}

func (i *Imported) addWorkflows(db *store.Store, docs []*workflow.Document, keepBoth bool) error {
	roles, rolesErr := roleShelf.List(db)
	names, namesErr := workflowNames(db)
	if err := errors.Join(rolesErr, namesErr); err != nil {
		return err
	}
	for _, doc := range docs {
		if keepBoth && slices.Contains(names, doc.Name) {
			free := freeName(doc.Name, append(listOf(docs, func(each *workflow.Document) string { return each.Name }), names...))
			for _, caller := range docs {
				edit.RedirectCalls(caller, doc.Name, free)
			}
			doc.Name = free
		}
	}
	for _, doc := range docs {
		stored, replaces := &store.Workflow{}, slices.Contains(names, doc.Name) && !keepBoth
		var err error
		if replaces {
			stored, err = db.Workflow(doc.Name)
		}
		if err == nil {
			err = i.addWorkflow(db, stored, doc, roles)
		}
		if err != nil {
			return err
		}
		whole := edit.WithRoles(doc, roles)
		i.Name, names = cmp.Or(i.Name, doc.Name), append(names, doc.Name)
		i.Workflows = append(i.Workflows, ImportedWorkflow{stored.ID, doc.Name, replaces, abilitiesOf(whole)})
		i.warnOfMissing(whole)
	}
	return nil
}

func (i *Imported) addWorkflow(db *store.Store, stored *store.Workflow, doc *workflow.Document, roles []workflow.Role) error {
	if stored.ID != "" {
		// An export holds copies of the library's roles, which must not take their place when it comes back.
		if bytes.Equal(workflow.Format(edit.WithRoles(stored.Document, roles)), workflow.Format(edit.WithRoles(doc, roles))) {
			i.warn("The library already has %s exactly like this, so nothing has changed.", doc.Name)
			return nil
		}
		i.warn("The library already had a workflow named %s. This is its new version; the earlier one is in its history, and its runs and state stay.", doc.Name)
		if running, err := db.Schedules(stored.ID); err != nil {
			return err
		} else if slices.ContainsFunc(running, func(each store.Schedule) bool { return each.Enabled }) {
			i.warn("The schedules of %s that are on keep running the earlier version until you update them, or enable them again.", doc.Name)
		}
		if err := db.KeepBefore(store.Import, stored); err != nil {
			return err
		}
	}
	stored.Document, stored.Imported, stored.Consent = doc, true, ""
	return saveWorkflow(db, stored)
}

// warnOfMissing names the roles that neither the file nor the library has.
func (i *Imported) warnOfMissing(doc *workflow.Document) {
	var missing []string
	for _, need := range nodes.Needs(doc) {
		if _, held := doc.Role(need.Name); need.Kind == nodes.NeedsRole && !held && !slices.Contains(missing, need.Name) {
			missing = append(missing, need.Name)
			i.warn("The node %s uses the role %s, which neither the file nor the library has.", need.Node, need.Name)
		}
	}
}

// Export gives a workflow as a file, with the roles that it uses.
func (w *Workflows) Export(idOrName string) (Exported, error) {
	stored, err := findWorkflow(w.db, idOrName)
	if err != nil {
		return Exported{}, err
	}
	roles, err := roleShelf.List(w.db)
	return Exported{fileStem(stored.Name) + ".troupe.yaml", string(workflow.Format(edit.WithRoles(stored.Document, roles)))}, err
}

// fileStem makes a name fit for a file on any system.
func fileStem(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !workflow.IsIDRune(r) })
	stem := fmt.Sprintf("%.50s", strings.Join(words, "-"))
	if workflow.CheckFileName(stem) != nil {
		return "workflow"
	}
	return stem
}
