package service

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"troupe/backend/nodes"
	"troupe/backend/schedule"
	"troupe/backend/scheduler"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

const (
	recentSlots  = 10
	historySlots = 100
	mostPreviews = 100_000
)

// Schedules starts runs with no person there: on a timetable, or when a webhook is called.
type Schedules struct{ *core }

// pairing is a trigger node of the draft and its stored schedule. It lacks one or the other, or neither.
type pairing struct {
	node *workflow.Node
	row  *store.Schedule
}

func firesByItself(node *workflow.Node) bool { return node.Kind == "schedule" || nodes.IsWebhook(node) }

// pair matches nodes and rows by id, and those that are left in their order:
// renaming or replacing a node carries its schedule over, where it could double or strand it.
func pair(graph []workflow.Node, rows []store.Schedule) (pairs []pairing) {
	for i := range graph {
		if node := &graph[i]; firesByItself(node) {
			pairs = append(pairs, pairing{node: node})
		}
	}
	placed := make([]bool, len(rows))
	for _, byID := range []bool{true, false} {
		for r := range rows {
			i := slices.IndexFunc(pairs, func(p pairing) bool {
				return p.row == nil && nodes.IsWebhook(p.node) == rows[r].Webhook && (!byID || p.node.ID == rows[r].Node)
			})
			if !placed[r] && i >= 0 {
				pairs[i].row, placed[r] = &rows[r], true
			} else if !placed[r] && !byID {
				pairs = append(pairs, pairing{row: &rows[r]})
			}
		}
	}
	return pairs
}

func (p pairing) id() string {
	if p.node != nil {
		return p.node.ID
	}
	return p.row.Node
}

func (p pairing) webhook() bool {
	return p.node != nil && nodes.IsWebhook(p.node) || p.row != nil && p.row.Webhook
}
func (p pairing) on() bool { return p.row != nil && p.row.Enabled }

// terms are those in force or, for one that is off, those that switching it on would give it.
func (p pairing) terms(stored *store.Workflow) store.ScheduleTerms {
	terms := store.ScheduleTerms{Workspace: stored.Workspace}
	if p.row != nil {
		terms = p.row.Terms
	}
	if p.node != nil && !p.on() {
		terms.Rule = nodes.RuleOf(p.node)
	}
	terms.Inputs, terms.Daily = maps.Collect(maps.All(terms.Inputs)), terms.Daily.Over(scheduler.DefaultDaily())
	return terms
}

// workflowsMeant gives one workflow with its id or, for no name, all of them.
func (c *core) workflowsMeant(idOrName string) (workflows []store.Workflow, id string, err error) {
	if idOrName == "" {
		workflows, err = c.db.Workflows()
		return workflows, "", err
	}
	stored, err := findWorkflow(c.db, idOrName)
	if err != nil {
		return nil, "", err
	}
	return []store.Workflow{*stored}, stored.ID, nil
}

// List gives one workflow's schedules and webhooks or, given no name, everyone's.
func (s *Schedules) List(idOrName string) ([]Schedule, error) {
	workflows, workflowID, err := s.workflowsMeant(idOrName)
	if err != nil {
		return nil, err
	}
	reapErr := s.db.Reap()
	rows, rowsErr := s.db.Schedules(workflowID)
	publications, publicationsErr := s.db.Publications()
	live, liveErr := s.db.LiveRuns("")
	summaries, err := s.summaries(live...)
	if err := errors.Join(reapErr, rowsErr, publicationsErr, liveErr, err); err != nil {
		return nil, err
	}
	rowsOf, published, current := map[string][]store.Schedule{}, map[string]store.Publication{}, map[string]*RunSummary{}
	for _, row := range rows {
		rowsOf[row.WorkflowID] = append(rowsOf[row.WorkflowID], row)
	}
	for _, publication := range publications {
		published[publication.WorkflowID] = publication
	}
	for i, run := range live {
		current[run.ScheduleID] = &summaries[i]
	}
	slices.SortFunc(workflows, func(a, b store.Workflow) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	list := []Schedule{}
	for i, stored := range workflows {
		for _, each := range pair(stored.Outline.Triggers, rowsOf[stored.ID]) {
			entry, err := s.scheduleOf(&workflows[i], each, published[stored.ID])
			if err != nil {
				return nil, err
			}
			if each.row != nil {
				entry.Current = current[each.row.ID]
				entry.HeldUp = entry.Current != nil && entry.Current.Status == workflow.Waiting && !entry.Next.IsZero()
			}
			list = append(list, entry)
		}
	}
	return list, nil
}

func (c *core) scheduleOf(stored *store.Workflow, each pairing, published store.Publication) (entry Schedule, err error) {
	entry = Schedule{
		WorkflowID: stored.ID, Workflow: stored.Name, Node: each.id(), Webhook: each.webhook(), Enabled: each.on(),
		ScheduleTerms: ScheduleTerms(each.terms(stored)), Removed: each.node == nil, Recent: []Slot{},
	}
	if each.node != nil {
		entry.Title = each.node.Title
	}
	if table, err := entry.Rule.Read(); err == nil {
		entry.Words = table.Words()
	}
	if each.row == nil {
		return entry, nil
	}
	if entry.Recent, err = c.slotsOf(each.row, recentSlots); err != nil || !entry.Enabled {
		return entry, err
	}
	if entry.PublishedAt = published.At; each.row.NextAt > 0 {
		entry.Next = time.Unix(each.row.NextAt, 0).UTC()
	}
	draft, err := c.draftVersion(stored.ID)
	entry.Outdated = draft != published.Digest || entry.Removed || nodes.RuleOf(each.node) != entry.Rule
	return entry, err
}

// drafts remembers each workflow's version for as long as the library stays the same.
type drafts struct {
	mutex    sync.Mutex
	library  int
	versions map[string]string
}

func (c *core) draftVersion(workflowID string) (string, error) {
	library, err := c.db.Version(store.WorkflowsTopic, string(roleShelf), string(preferenceShelf))
	if err != nil {
		return "", err
	}
	c.drafts.mutex.Lock()
	defer c.drafts.mutex.Unlock()
	if c.drafts.library != library {
		c.drafts.library, c.drafts.versions = library, map[string]string{}
	}
	if c.drafts.versions[workflowID] == "" {
		ready, _, err := c.load(workflowID, "")
		if err != nil {
			return "", err
		}
		c.drafts.versions[workflowID] = versionOf(ready.snapshot)
	}
	return c.drafts.versions[workflowID], nil
}

func (c *core) slotsOf(row *store.Schedule, limit int) ([]Slot, error) {
	if row.Webhook {
		runs, err := c.db.ScheduleRuns(row.ID, limit)
		return listOf(runs, func(run store.Run) Slot {
			return Slot{At: run.StartedAt, Until: run.StartedAt, Count: 1, Outcome: store.Ran, Run: run.ID, RunStatus: run.Status}
		}), err
	}
	slots, err := c.db.Slots(row.ID, limit)
	return listOf(slots, func(slot store.Slot) Slot {
		return Slot{time.Unix(slot.At, 0).UTC(), time.Unix(slot.Until, 0).UTC(), slot.Count, slot.Outcome, slot.Late, slot.Reason, slot.RunID, slot.RunStatus}
	}), err
}

// findPairing finds a schedule by the node that List gave it.
func findPairing(db *store.Store, idOrName, node string) (*store.Workflow, pairing, error) {
	stored, err := findWorkflow(db, idOrName)
	if err != nil {
		return nil, pairing{}, err
	}
	rows, err := db.Schedules(stored.ID)
	for _, each := range pair(stored.Document.Nodes, rows) {
		if each.id() == node {
			return stored, each, err
		}
	}
	return nil, pairing{}, notFound(err, "%s has no schedule or webhook %s.", stored.Name, node)
}

// History gives a schedule's last outcomes, and what it has spent today.
func (s *Schedules) History(workflowID, node string) (ScheduleHistory, error) {
	_, found, err := findPairing(s.db, workflowID, node)
	if err != nil || found.row == nil {
		return ScheduleHistory{Slots: []Slot{}}, err
	}
	slots, slotsErr := s.slotsOf(found.row, historySlots)
	today, _ := schedule.Today(found.row.Terms.Rule.Zone, s.now())
	spent, spentErr := s.db.SpentSince(found.row.ID, today)
	return ScheduleHistory{slots, spent.Usage, spent.KnownUSD}, errors.Join(slotsErr, spentErr)
}

// Preview reads a rule, and lists its slots after a time in RFC 3339 or, given none, from now.
func (s *Schedules) Preview(rule schedule.Rule, from string, count int) (SchedulePreview, error) {
	table, err := readRule(rule)
	if err != nil {
		return SchedulePreview{}, err
	}
	after := s.now()
	if from != "" {
		if after, err = time.Parse(time.RFC3339, from); err != nil {
			return SchedulePreview{}, badField("from", "The time to start from must be like 2030-05-01T09:00:00Z, not %s.", from)
		}
	}
	if count < 1 || count > mostPreviews {
		return SchedulePreview{}, badField("count", "The count must be from 1 to %d.", mostPreviews)
	}
	return SchedulePreview{table.Words(), listOf(table.Upcoming(after, count), func(slot time.Time) string { return slot.Format(time.RFC3339) })}, nil
}

// Moment gives a zone's date and time, written as 2030-05-01 09:00, as a rule's At.
func (s *Schedules) Moment(wallTime, zone string) (string, error) {
	location, err := schedule.LoadZone(zone)
	if err != nil {
		return "", badField("zone", "%s", sentence(err.Error()))
	}
	const layout = "2006-01-02 15:04"
	written, err := time.Parse(layout, strings.TrimSpace(wallTime))
	if err != nil {
		return "", badField("at", "Give a date and a time, such as 2030-05-01 09:00.")
	}
	moment, _ := time.ParseInLocation(layout, written.Format(layout), location)
	if moment.Format(layout) != written.Format(layout) {
		return "", badField("at", "The clocks skip that time. Choose another.")
	}
	return moment.Format(time.RFC3339), nil
}

// readRule holds a rule to what a file may say, and names the field at fault.
func readRule(rule schedule.Rule) (*schedule.Timetable, error) {
	node := workflow.Node{ID: "schedule", Kind: "schedule", Keys: nodes.Schedule{Rule: rule}}
	for _, problem := range workflow.Validate(&workflow.Document{Nodes: []workflow.Node{node}}) {
		if problem.Node != "" {
			return nil, badField(problem.Field, "%s", sentence(problem.Message))
		}
	}
	return rule.Read()
}
