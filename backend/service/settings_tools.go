package service

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"troupe/backend/store"
	"troupe/backend/tools"
	"troupe/backend/workflow"
)

const (
	searchShelf store.Shelf[Search]     = "settings"
	serverShelf store.Shelf[ToolServer] = "toolServers"
	// searchKey is neither a provider's nor a secret's name, so no workflow can ask for it.
	searchKey = "/search"
	// A server that a package manager starts may first have to be downloaded.
	serverTestTime = 2 * time.Minute
)

// Search gives the service behind web_search.
func (s *Settings) Search() (Search, error) {
	search, _, err := searchShelf.Get(s.db, "search")
	return search, err
}

// SaveSearch chooses the service behind web_search.
func (s *Settings) SaveSearch(search Search) (err error) {
	if search, err = search.checked(); err != nil {
		return err
	}
	if !search.HasKey {
		err = keyVault.Delete(s.db, searchKey)
	} else if search.Key != "" {
		err = keyVault.Set(s.db, searchKey, search.Key)
	}
	if search.Key = ""; err != nil {
		return err
	}
	return searchShelf.Put(s.db, "search", search)
}

func (s Search) checked() (Search, error) {
	s.URL, s.Key = strings.TrimSpace(s.URL), strings.TrimSpace(s.Key)
	keyed := s.Kind == "brave" || s.Kind == "tavily"
	s.HasKey = keyed && (s.HasKey || s.Key != "")
	address, err := url.Parse(s.URL)
	switch {
	case s.Kind == "":
		return Search{}, nil
	case !keyed && s.Kind != "searxng":
		return s, badField("kind", "Choose searxng, brave or tavily.")
	case keyed && !s.HasKey:
		return s, badField("key", "This service needs a key.")
	case (s.URL != "" || !keyed) && (err != nil || address.Host == "" || !strings.HasPrefix(address.Scheme, "http")):
		return s, badField("url", "Give the server's http or https address, such as http://localhost:8888.")
	}
	return s, nil
}

// TestSearch gives what a model would get for a sample query.
func (s *Settings) TestSearch(search Search) (found string, err error) {
	if search, err = search.checked(); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(s.life, testTime)
	defer cancel()
	if found, err = s.toolEnv(toolkit{search: search}).WebSearch(ctx, "open source software"); err != nil {
		return "", refuse(Invalid, "%s", sentence(err.Error()))
	}
	return found, nil
}

// ToolServers lists the MCP servers.
func (s *Settings) ToolServers() ([]ToolServer, error) {
	servers, listErr := serverShelf.List(s.db)
	roles, rolesErr := roleShelf.List(s.db)
	for i, server := range servers {
		for _, role := range roles {
			if slices.ContainsFunc(role.ExtraTools, func(tool string) bool { return strings.HasPrefix(tool, server.Name+"/") }) {
				servers[i].UsedBy = append(servers[i].UsedBy, role.Name)
			}
		}
	}
	return servers, errors.Join(listErr, rolesErr)
}

// SaveToolServer stores a new MCP server, or the one that was named was. The library's roles follow a change of name.
func (s *Settings) SaveToolServer(was string, server ToolServer) error {
	server.Name, server.UsedBy = strings.TrimSpace(server.Name), nil
	if err := checkOwnerName(server.Name, "SERVER/TOOL"); err != nil {
		return err
	}
	if err := server.Validate(); err != nil {
		return refuse(Invalid, "%s", sentence(err.Error()))
	}
	defer s.mcp.Disconnect(was)
	return s.db.Atomically(func(db *store.Store) error {
		if _, taken, err := serverShelf.Get(db, server.Name); err != nil {
			return err
		} else if taken && server.Name != was {
			return &Error{Code: Conflict, Field: "name", Message: fmt.Sprintf("There is already a server named %s.", server.Name)}
		}
		if err := serverShelf.Put(db, server.Name, server); err != nil || was == "" || was == server.Name {
			return err
		}
		roles, err := roleShelf.List(db)
		for _, role := range roles {
			for i, name := range role.ExtraTools {
				if tool, served := strings.CutPrefix(name, was+"/"); served {
					role.ExtraTools[i] = server.Name + "/" + tool
					err = errors.Join(err, roleShelf.Put(db, role.Name, role))
				}
			}
		}
		return errors.Join(err, serverShelf.Delete(db, was))
	})
}

// TestToolServer connects to a server and lists its tools.
func (s *Settings) TestToolServer(server ToolServer) ([]tools.MCPTool, error) {
	ctx, cancel := context.WithTimeout(s.life, serverTestTime)
	defer cancel()
	offered, err := s.toolEnv(toolkit{}).TestServer(ctx, server.MCPServer)
	if err != nil {
		return nil, refuse(Invalid, "%s", sentence(err.Error()))
	}
	return orEmpty(offered), nil
}

// DeleteToolServer removes an MCP server.
func (s *Settings) DeleteToolServer(name string) error {
	defer s.mcp.Disconnect(name)
	return serverShelf.Delete(s.db, name)
}

// toolkit is what Settings holds for the opt-in tools.
type toolkit struct {
	search  Search
	servers []ToolServer
}

func (c *core) toolkit() (toolkit, error) {
	search, _, searchErr := searchShelf.Get(c.db, "search")
	servers, serversErr := serverShelf.List(c.db)
	return toolkit{search, servers}, errors.Join(searchErr, serversErr)
}

// lacks says what must be set up before a tool works, without starting anything.
func (k toolkit) lacks(name string) string {
	server, tool, served := strings.Cut(name, "/")
	if !served {
		return messageOf(k.settings().Lacks(name))
	}
	i := slices.IndexFunc(k.servers, func(each ToolServer) bool { return each.Name == server })
	if i < 0 {
		return fmt.Sprintf("the tool %s needs an MCP server named %s; set it up in Settings", name, server)
	}
	if listed := listOf(k.servers[i].Tools, func(each tools.MCPTool) string { return each.Name }); len(listed) > 0 && !slices.Contains(listed, tool) {
		return fmt.Sprintf("the MCP server %s listed no tool %s when it was last tested%s", server, tool, workflow.DidYouMean(tool, listed))
	}
	return ""
}

func (k toolkit) settings() tools.Env {
	return tools.Env{
		Search:  tools.SearchConfig{Kind: k.search.Kind, URL: k.search.URL, KeySecret: searchKey},
		Servers: listOf(k.servers, func(server ToolServer) tools.MCPServer { return server.MCPServer }),
	}
}

func (c *core) toolEnv(kit toolkit) tools.Env {
	env := kit.settings()
	env.Sandbox, env.MCP = c.sandbox, &c.mcp
	env.Secret = func(name string) (string, error) {
		if name != searchKey {
			return c.secret(name)
		}
		if kit.search.Key != "" {
			return kit.search.Key, nil
		}
		key, found, err := keyVault.Get(c.db, searchKey)
		if err == nil && !found {
			err = errors.New("the search service's key is not on this machine; enter it again in Settings")
		}
		return key, err
	}
	return env
}
