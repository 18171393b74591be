package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"troupe/backend/llm"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

const (
	providerShelf store.Shelf[Provider] = "providers"
	keyVault      store.Vault           = "keys"
	testTime                            = 30 * time.Second
)

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// Providers are the connections to services that have models.
type Providers struct{ *core }

// List gives the providers by name.
func (p *Providers) List() ([]Provider, error) {
	providers, listErr := providerShelf.List(p.db)
	roles, rolesErr := roleShelf.List(p.db)
	preferences, preferencesErr := p.preferences()
	byDefault := ownerOf(preferences.DefaultModel)
	users, usersErr := usersOf(p.db, func(outline store.Outline) []string {
		if runsOnDefaultModel(outline, roles) && !slices.Contains(outline.Providers, byDefault) {
			return append(outline.Providers, byDefault)
		}
		return outline.Providers
	})
	for i := range providers {
		each := &providers[i]
		for _, role := range roles {
			if ownerOf(role.Model) == each.Name || ownerOf(role.Fallback) == each.Name {
				each.UsedBy = append(each.UsedBy, role.Name)
			}
		}
		each.UsedBy = append(each.UsedBy, users[each.Name]...)
	}
	return providers, errors.Join(listErr, rolesErr, preferencesErr, usersErr)
}

func runsOnDefaultModel(outline store.Outline, library []workflow.Role) bool {
	return outline.OnDefaultModel || slices.ContainsFunc(library, func(role workflow.Role) bool {
		return role.Model == "" && slices.Contains(outline.LibraryRoles, role.Name)
	})
}

// Presets lists the services that can be chosen by name.
func (p *Providers) Presets() []llm.Preset { return llm.Presets() }

// Test tries a connection without calling a model, and lists its models. A failure names the field at fault.
func (p *Providers) Test(form ProviderForm) ([]llm.ModelInfo, error) {
	provider, err := form.checked()
	if err != nil {
		return nil, err
	}
	keyField, key := "key", form.Key
	if provider.KeyEnv != "" {
		keyField = "keyEnv"
	}
	if key == "" {
		if key, err = p.keyOf(provider); err != nil {
			return nil, badField(keyField, "%s", sentence(err.Error()))
		}
	}
	ctx, cancel := context.WithTimeout(p.life, testTime)
	defer cancel()
	models, err := llm.Probe(ctx, provider.config(key))
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, badField("url", "Nothing answered at that address within %s.", testTime)
	}
	return orEmpty(models), formError(err, keyField)
}

func formError(err error, keyField string) error {
	failure, ok := errors.AsType[*llm.Error](err)
	if !ok {
		return err
	}
	return badField(map[llm.Cause]string{llm.BadKey: keyField, llm.BadAddress: "url"}[failure.Cause], "%s", sentence(failure.Message))
}

func (f ProviderForm) checked() (Provider, error) {
	provider := f.Provider
	provider.Name, provider.KeyEnv, provider.UsedBy = strings.TrimSpace(provider.Name), strings.TrimPrefix(strings.TrimSpace(provider.KeyEnv), "$"), nil
	provider.URL = cmp.Or(strings.TrimSpace(provider.URL), llm.DefaultURL(provider.Kind))
	provider.HasKey = provider.KeyEnv == "" && (provider.HasKey || f.Key != "")
	if provider.KeyEnv != "" && !variableName.MatchString(provider.KeyEnv) {
		// It is not repeated: it may be the key itself, in the wrong field.
		return provider, badField("keyEnv", "Give the name of an environment variable, such as OPENAI_API_KEY, and not its value.")
	}
	_, err := llm.New(provider.config(f.Key))
	return provider, formError(err, "key")
}

func (p Provider) config(key string) llm.Config {
	return llm.Config{Name: p.Name, Kind: p.Kind, URL: p.URL, Key: key, Concurrency: p.Concurrency, Overrides: p.Overrides}
}

// Save adds or replaces a provider, and calls nothing.
func (p *Providers) Save(form ProviderForm) error {
	provider, err := form.checked()
	if err != nil {
		return err
	}
	if err := checkOwnerName(provider.Name, "provider/model"); err != nil {
		return err
	}
	if _, taken, err := providerShelf.Get(p.db, provider.Name); err != nil {
		return err
	} else if taken && form.New {
		return &Error{Code: Conflict, Field: "name", Message: fmt.Sprintf("There is already a provider named %s.", provider.Name)}
	}
	if !provider.HasKey {
		err = keyVault.Delete(p.db, provider.Name)
	} else if form.Key != "" {
		err = keyVault.Set(p.db, provider.Name, strings.TrimSpace(form.Key))
	}
	if err != nil {
		return err
	}
	if form.DefaultModel != "" && !slices.ContainsFunc(provider.Models, func(model llm.ModelInfo) bool { return model.ID == form.DefaultModel }) {
		provider.Models = append(provider.Models, llm.ModelInfo{ID: form.DefaultModel})
	}
	return p.db.Atomically(func(db *store.Store) error {
		if err := providerShelf.Put(db, provider.Name, provider); err != nil || form.DefaultModel == "" {
			return err
		}
		return editPreferences(db, func(stored *Preferences) { stored.DefaultModel = provider.Name + "/" + form.DefaultModel })
	})
}

func checkOwnerName(name, form string) error {
	if name == "" || len(name) > 64 || strings.ContainsFunc(name, func(r rune) bool { return !workflow.IsIDRune(r) && r != '-' && r != '.' }) {
		return badField("name", "Use a short name of letters, digits, - and _: it is written first in %s.", form)
	}
	return nil
}

// Delete removes a provider and its key. A default model of its own goes with it.
func (p *Providers) Delete(name string) error {
	if err := keyVault.Delete(p.db, name); err != nil {
		return err
	}
	return p.db.Atomically(func(db *store.Store) error {
		return errors.Join(providerShelf.Delete(db, name), editPreferences(db, func(stored *Preferences) {
			if ownerOf(stored.DefaultModel) == name {
				stored.DefaultModel = ""
			}
		}))
	})
}

func (c *core) keyOf(provider Provider) (string, error) {
	if err := provider.lacksVariable(); err != nil || provider.KeyEnv != "" {
		return strings.TrimSpace(os.Getenv(provider.KeyEnv)), err
	}
	if !provider.HasKey {
		return "", nil
	}
	key, found, err := keyVault.Get(c.db, provider.Name)
	if err == nil && !found {
		err = fmt.Errorf("the key of %s is not on this machine; enter it again in Settings", provider.Name)
	}
	return key, err
}

func (p Provider) lacksVariable() error {
	if p.KeyEnv != "" && strings.TrimSpace(os.Getenv(p.KeyEnv)) == "" {
		return fmt.Errorf("the provider %s takes its key from the environment variable %s, which was not set when Troupe started", p.Name, p.KeyEnv)
	}
	return nil
}

// client is kept while its settings stay the same, so that all runs share one concurrency limit.
type client struct {
	llm.Client
	settings string
}

func (c *core) clientFor(provider Provider, key string) (llm.Client, error) {
	provider.Models = nil
	settings := string(workflow.ValueOf(provider)) + key
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if known := c.clients[provider.Name]; known.settings == settings {
		return known.Client, nil
	}
	fresh, err := llm.New(provider.config(key))
	if err == nil {
		c.clients[provider.Name] = client{fresh, settings}
	}
	return fresh, err
}
