package service

import (
	"reflect"
	"slices"

	"troupe/backend/library"
	"troupe/backend/locale"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

const languageShelf store.Shelf[locale.Language] = "language"

// SetLanguage notes the language that the interface is in, en or zh. Built-in roles that nobody has edited follow it.
func (s *Settings) SetLanguage(tag string) error {
	language := locale.Language(tag)
	if language != locale.English && language != locale.Chinese {
		return refuse(Invalid, "The language is en or zh, not %s.", tag)
	}
	if language == s.language() {
		return nil
	}
	return s.db.Atomically(func(db *store.Store) error {
		for _, role := range library.RolesIn(language) {
			stored, _, err := roleShelf.Get(db, role.Name)
			if err == nil && isBuiltIn(stored) {
				err = roleShelf.Put(db, role.Name, role)
			}
			if err != nil {
				return err
			}
		}
		return languageShelf.Put(db, "last", language)
	})
}

// isBuiltIn reports whether a role is as Troupe made it, in either language.
func isBuiltIn(role workflow.Role) bool {
	return slices.ContainsFunc(append(library.Roles(), library.RolesIn(locale.Chinese)...), func(builtIn workflow.Role) bool {
		return reflect.DeepEqual(builtIn, role)
	})
}

// Language is the one that the interface was last shown in.
func (s *Services) Language() locale.Language { return s.language() }

func (c *core) language() locale.Language {
	if language, found, _ := languageShelf.Get(c.db, "last"); found { // Words must not fail for want of a language.
		return language
	}
	return locale.English
}

// translated gives a built-in document in the language of the interface.
func (c *core) translated(doc *workflow.Document) *workflow.Document {
	return library.Translate(doc, c.language())
}
