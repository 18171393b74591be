package service

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"troupe/backend/delivery"
	"troupe/backend/edit"
	"troupe/backend/library"
	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/wholefile"
	"troupe/backend/workflow"
	"troupe/backend/workspace"
)

const (
	deliveryShelf store.Shelf[lastDelivery] = "deliveries"
	// builtInPipeline is the id of the choice, and of its template.
	builtInPipeline = "deliver"
	roleChoice      = "role:"
	recentFolders   = 8
)

// lastDelivery is what is remembered for a repository.
type lastDelivery struct {
	Folder, Choice string
	At             time.Time
}

// Deliver turns one sentence into a run that ends in a commit.
type Deliver struct{ *core }

// DeliverChoice is someone to give a request to.
type DeliverChoice struct {
	ID string `json:"id"`
	// Kind is built-in, workflow or agent.
	Kind        string `json:"kind"`
	Name        string `json:"name"`
	Description string `json:"description"`
	// Tiers is set if it takes a tier.
	Tiers bool `json:"tiers"`
}

// DeliverOptions is what the box on the home screen shows.
type DeliverOptions struct {
	// Folder is the one asked about or, failing that, the latest of Recent.
	Folder  string          `json:"folder"`
	Recent  []string        `json:"recent"`
	Choices []DeliverChoice `json:"choices"`
	// Chosen is the id of the choice that was last used in Folder.
	Chosen string `json:"chosen"`
	// Offer is as Branches.Offer gives it.
	Offer string `json:"offer"`
}

// DeliverRequest starts a delivery.
type DeliverRequest struct {
	Request string `json:"request"`
	Folder  string `json:"folder"`
	// Choice is a choice's id or name. Without one, it is the folder's last.
	Choice string `json:"choice,omitempty"`
	// Tier is patch, lite or full. Without one, or with auto, triage decides.
	Tier string `json:"tier,omitempty"`
	// Accept is as in a StartRequest.
	Accept bool `json:"accept,omitempty"`
}

// Options gives the choices, with what is remembered for a folder.
func (d *Deliver) Options(folder string) (options DeliverOptions, err error) {
	past, pastErr := deliveryShelf.List(d.db)
	choices, choicesErr := d.choices()
	if err := errors.Join(pastErr, choicesErr); err != nil {
		return options, err
	}
	past = slices.DeleteFunc(past, func(each lastDelivery) bool {
		_, gone := d.checkWorkspace(each.Folder)
		return gone != nil
	})
	slices.SortFunc(past, func(a, b lastDelivery) int { return b.At.Compare(a.At) })
	options.Choices, options.Recent = choices, listOf(past[:min(len(past), recentFolders)], func(each lastDelivery) string { return each.Folder })
	asked := folder != ""
	if !asked && len(past) > 0 {
		folder = past[0].Folder
	}
	if options.Folder, err = d.checkWorkspace(folder); err != nil {
		return options, err
	}
	chosen, err := d.choose(choices, "", options.Folder)
	if options.Chosen = chosen.ID; err == nil && options.Folder != "" {
		// Start says what is wrong with a folder that is merely suggested.
		if options.Offer, err = d.offerFor(options.Folder); !asked {
			err = nil
		}
	}
	return options, err
}

// choices are the pipeline, each workflow that has a branch of its own and takes a request, and each role that can write.
func (d *Deliver) choices() ([]DeliverChoice, error) {
	pipeline := d.translated(library.Find(builtInPipeline))
	choices := []DeliverChoice{{builtInPipeline, "built-in", pipeline.Name, pipeline.Description, true}}
	all, listErr := d.db.Workflows()
	for _, each := range all {
		if !edit.HasInput(&workflow.Document{Inputs: each.Outline.Inputs}, "request") {
			continue
		}
		if stored, err := d.db.Workflow(each.ID); err == nil && stored.Document.Isolation != "" {
			choices = append(choices, DeliverChoice{each.ID, "workflow", each.Name, each.Outline.Description, edit.HasInput(stored.Document, "tier")})
		}
	}
	roles, rolesErr := roleShelf.List(d.db)
	for _, role := range roles {
		if role.Tools.Writes() {
			choices = append(choices, DeliverChoice{roleChoice + role.Name, "agent", role.Name, role.Description, false})
		}
	}
	return choices, errors.Join(listErr, rolesErr)
}

// choose finds what was asked for or else what the folder remembers, if that is still there.
func (d *Deliver) choose(choices []DeliverChoice, wanted, folder string) (DeliverChoice, error) {
	last, _, err := deliveryShelf.Get(d.db, folder)
	// From the end, so that a person's own workflow goes before the built-in one of the same name.
	for _, choice := range slices.Backward(choices) {
		if choice.ID == cmp.Or(wanted, last.Choice) || choice.Name == wanted {
			return choice, err
		}
	}
	if wanted != "" {
		names := listOf(choices, func(each DeliverChoice) string { return each.Name })
		return DeliverChoice{}, badField("choice", "%s cannot deliver. The choices are %s.", wanted, strings.Join(names, ", "))
	}
	return choices[0], err
}

type resolvedRequest struct {
	stored *store.Workflow
	start  StartRequest
	choice string
}

func (d *Deliver) resolve(request DeliverRequest) (*resolvedRequest, error) {
	text, tier := strings.TrimSpace(request.Request), cmp.Or(request.Tier, "auto")
	if text == "" {
		return nil, badField("request", "Say what you want built or changed.")
	} else if !slices.Contains([]string{"auto", "patch", "lite", "full"}, tier) {
		return nil, badField("tier", "The tier must be auto, patch, lite or full, not %s.", tier)
	}
	folder, err := d.chosenFolder(request.Folder)
	if err != nil {
		return nil, err
	}
	choices, err := d.choices()
	if err != nil {
		return nil, err
	}
	choice, err := d.choose(choices, request.Choice, folder)
	if err != nil {
		return nil, err
	}
	next := &resolvedRequest{&store.Workflow{}, StartRequest{Workspace: folder, Inputs: map[string]string{"request": text}, Accept: request.Accept}, choice.ID}
	if choice.Tiers {
		next.start.Inputs["tier"] = tier
	} else if tier != "auto" {
		return nil, badField("tier", "%s takes no tier.", choice.Name)
	}
	switch choice.Kind {
	case "workflow":
		next.stored, err = findWorkflow(d.db, choice.ID)
	case "agent":
		next.stored.Document = d.translated(library.SingleAgent())
		nodes.EditJob(&next.stored.Document.Nodes[0], func(job *nodes.Job) { job.Role = choice.Name })
	default:
		next.stored.Document = d.translated(library.Find(builtInPipeline))
	}
	return next, err
}

// Start returns the run's id once that is stored, and remembers the choice for the folder.
// A folder that is no repository is refused with a Problem whose Fix is "repository".
func (d *Deliver) Start(request DeliverRequest) (string, error) {
	next, err := d.resolve(request)
	if err != nil {
		return "", err
	}
	ready, err := d.prepare(next.stored.Document)
	if err != nil {
		return "", err
	}
	id, err := (&Runs{d.core}).start(next.stored.Document.Name, ready, next.stored, next.start)
	if err == nil {
		// The run has started, whether or not this is remembered.
		_ = deliveryShelf.Put(d.db, next.start.Workspace, lastDelivery{next.start.Workspace, next.choice, d.now()})
	}
	return id, err
}

// saveAccount does nothing unless the run is a delivery that has failed or was cancelled.
func (c *core) saveAccount(a *activeRun, status workflow.Status, branch *workspace.Branch) error {
	if status != workflow.Failed && status != workflow.Cancelled || !edit.HasInput(a.order.Snapshot.Document, "request") {
		return nil
	}
	if err := a.journal.Sync(); err != nil {
		return err
	}
	steps, stepsErr := c.db.Steps(a.run)
	line, lineErr := c.lineOf(a.run.ID)
	total, totalErr := c.totalOf(line)
	if err := errors.Join(stepsErr, lineErr, totalErr); err != nil {
		return err
	}
	return wholefile.Write(c.db.SavedFile(a.run, delivery.AccountFile), []byte(delivery.Account(a.run, status, steps, total, branch)))
}
