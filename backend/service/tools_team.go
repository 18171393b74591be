package service

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"troupe/backend/nodes"
	"troupe/backend/plaintext"
	"troupe/backend/store"
	"troupe/backend/team"
	"troupe/backend/workflow"
)

type assignment struct {
	Members []struct{ Name, Role, Persona, Model string }
	Tasks   []struct {
		ID, Title, Instructions, Assignee, Reviewer string
		DependsOn                                   []string
		Criteria, Checks                            textLines
		KeepContext                                 bool
	}
	Reassign         []team.Reassignment
	Cancel           []string
	Mail             []team.Letter
	Workspace, RunID string
}

// assign is the captain's seat: it tries an order on the board, asks for it if need be, and sees the team take it.
func (c *caller) assign(given assignment) (string, error) {
	if c.chat == nil {
		c.Assistant.guest.leading.Lock()
		defer c.Assistant.guest.leading.Unlock()
	}
	rules, err := c.ledRules()
	if err != nil {
		return "", err
	}
	crew, err := c.ownTeam(given.RunID, rules)
	if err != nil {
		return "", err
	}
	order, err := c.orderOf(given, crew, rules)
	if err != nil {
		return "", refuse(Invalid, "Nothing was done. %s", sentence(err.Error()))
	}
	latest, unfinished := cmp.Or(crew.run, &store.Run{}), len(crew.board.Unfinished()) > 0
	adds := len(order.Members)+len(order.Tasks)+len(order.Reassign)+len(order.Letters) > 0
	if !adds && len(order.Cancel) == 0 && (isLive(latest) || !unfinished && latest.Status != workflow.Interrupted) {
		return roster(crew.board), nil
	}
	e := errand{order: order, name: "An MCP client's team", allot: c.allot, begin: func(l launching) error { return c.begin(l, true) }}
	if c.chat != nil {
		e.name = "Team: " + c.chat.Title
	}
	if e.workspace, err = c.teamFolder(given.Workspace, latest, unfinished); err != nil {
		return "", err
	}
	if err := crew.board.Obey(rules, order); err != nil {
		return "", refuse(Invalid, "Nothing was done. %s", sentence(err.Error()))
	}
	// Calling work off needs no yes, unless that sets the rest of it going again.
	if !adds && (isLive(latest) || !crew.hasWork()) {
		e.order.Seat = nil
	} else if err := c.permitTeam(e, crew.board, latest); err != nil {
		return "", err
	}
	id, err := c.reach(crew, e)
	if err != nil {
		return "", err
	}
	if c.chat != nil {
		return plaintext.Paragraphs("Done. The team will report here.", roster(crew.board)), nil
	}
	c.Assistant.guest.team.Store(id)
	return c.followRun(id, startPatience)
}

// ownTeam finds the caller's team. An MCP client may take up one that an earlier session left.
func (c *caller) ownTeam(named string, rules team.Rules) (led, error) {
	if c.chat != nil {
		id, err := c.db.ChatTeam(c.chat.ID)
		if err != nil {
			return led{}, err
		}
		return c.findLed(id, rules)
	}
	g := &c.Assistant.guest
	if named == "" {
		crew, err := c.findLed(g.teamRun(), rules)
		if err != nil && ErrorOf(err).Code == NotFound {
			return c.findLed("", rules) // The user has deleted it.
		}
		return crew, err
	}
	isLed, ledErr := c.isLed(named)
	crew, err := c.findLed(named, rules)
	if err := cmp.Or(ledErr, err); err != nil {
		return crew, err
	}
	if !isLed || crew.board.Seat == nil || crew.board.Seat.Chat != "" {
		return crew, refuse(Invalid, "The run %s is not an MCP client's team.", named)
	}
	g.team.Store(crew.run.ID)
	return crew, nil
}

// orderOf gives each new member its model as of now, and the seat the roles that the team uses, as they now are.
func (c *caller) orderOf(given assignment, crew led, rules team.Rules) (team.Order, error) {
	board := *crew.board
	order := team.Order{Seat: &team.Seat{Model: rules.Captain.Model}, Cancel: given.Cancel, Reassign: given.Reassign, Letters: given.Mail}
	if c.chat != nil {
		order.Seat.Chat = c.chat.ID
	}
	board.Members = slices.Clone(board.Members)
	for _, member := range given.Members {
		// Models often list the whole team again.
		if had := board.Member(member.Name); had != nil && had.Role == member.Role && (had.Role != "" || member.Persona == "" || had.Persona == member.Persona) &&
			(member.Model == "" || had.Model == member.Model) {
			continue
		}
		if err := board.AddMember(rules, team.Member{Name: member.Name, Role: member.Role, Persona: member.Persona, Model: member.Model}); err != nil {
			return order, err
		}
		order.Members = append(order.Members, *board.Member(member.Name))
	}
	for _, task := range given.Tasks {
		order.Tasks = append(order.Tasks, team.Task{
			ID: task.ID, Title: task.Title, Instructions: task.Instructions, Assignee: task.Assignee,
			DependsOn: task.DependsOn, Reviewer: task.Reviewer, Criteria: task.Criteria, Checks: task.Checks, KeepContext: task.KeepContext,
		})
	}
	used := listOf(board.Members, func(member team.Member) string { return member.Role })
	for _, task := range slices.Concat(board.Tasks, order.Tasks) {
		if task.State != team.Done {
			used = append(used, task.Reviewer)
		}
	}
	// A role that has left the library stays as the team had it. So does each while the team is at work:
	// a task keeps the tools that it began with, and a person must be asked about those.
	first, then := rules.Roles, rules.Seated(board.Seat).Roles
	if crew.run != nil && isLive(crew.run) {
		first, then = then, first
	}
	for _, role := range slices.Concat(first, then) {
		if slices.Contains(used, role.Name) && !slices.ContainsFunc(order.Seat.Roles, func(held workflow.Role) bool { return held.Name == role.Name }) {
			order.Seat.Roles = append(order.Seat.Roles, role)
		}
	}
	for _, task := range order.Tasks {
		if _, known := rules.Seated(order.Seat).Role(task.Reviewer); task.Reviewer != "" && !known {
			return order, team.NoSuchRole(rules, task.Reviewer)
		}
	}
	return order, nil
}

// teamFolder is the one given, or else the one that the team has.
func (c *caller) teamFolder(given string, latest *store.Run, unfinished bool) (string, error) {
	if given == "" && c.db.IsWorkFolder(latest.Workspace) {
		return latest.Workspace, nil
	}
	folder, err := c.checkWorkspace(cmp.Or(given, latest.Workspace))
	if err == nil && unfinished && folder != latest.Workspace {
		return "", refuse(Conflict, "The team has tasks to finish in its present folder. Wait for them, or cancel them first.")
	}
	return folder, err
}

// permitTeam asks for all that any member may do, since each can wake another by mail, and for the checks that are still to run.
func (c *caller) permitTeam(e errand, board *team.Board, latest *store.Run) error {
	seat := e.order.Seat
	doc := &workflow.Document{Troupe: workflow.FormatVersion, Name: "The team", Roles: seat.Roles, Nodes: []workflow.Node{{ID: ledTeam, Kind: "output"}}}
	for i, role := range seat.Roles {
		doc.Nodes = append(doc.Nodes, nodes.Job{Role: role.Name, Prompt: "Any task."}.Node(fmt.Sprint("role_", i), ""))
	}
	for i, task := range board.Tasks {
		if len(task.Checks) > 0 && (task.State == team.Open || task.State == team.Running) {
			checks := listOf(task.Checks, func(command string) workflow.Check { return workflow.Check{Run: command} })
			doc.Nodes = append(doc.Nodes, nodes.Job{Model: seat.Model, Prompt: "Any task.", Checks: checks}.Node(fmt.Sprint("task_", i), ""))
		}
	}
	ready, err := c.prepare(doc)
	if err != nil {
		return err
	} else if len(ready.problems) > 0 {
		return refuseProblems("The team cannot work.", ready.problems)
	}
	ready.needs = append(ready.needs, nodes.Need{Kind: nodes.NeedsWorkspace})
	err = c.permit(&launching{title: "Set the team to work", given: describeOrder(e.order, board), resumption: resumption{
		run: &store.Run{Workspace: e.workspace, ResumedFrom: latest.ID}, order: &store.Order{Snapshot: ready.snapshot},
		ready: ready, stored: &store.Workflow{ByModel: true, Workspace: latest.Workspace},
	}})
	// Those nodes are on no canvas, and each line names its role.
	if approval, asks := errors.AsType[*Approval](err); asks {
		for i := range approval.Abilities {
			approval.Abilities[i].Node = ""
		}
	}
	return err
}

// describeOrder is what a person reads before they agree: what is new or, if nothing is, the work that goes on.
func describeOrder(order team.Order, board *team.Board) string {
	parts := []string{strings.Join(listOf(order.Members, func(member team.Member) string {
		return "+ " + member.Name + ": " + cmp.Or(member.Role, member.Persona, member.Model)
	}), "\n")}
	ids := append(listOf(order.Reassign, func(each team.Reassignment) string { return each.ID }), listOf(order.Tasks, func(task team.Task) string { return task.ID })...)
	if len(ids)+len(order.Letters) == 0 {
		ids = board.Unfinished()
	}
	for _, id := range ids {
		task := board.Task(id)
		checks := listOf(task.Checks, func(command string) string { return "$ " + command })
		parts = append(parts, strings.Join(slices.Concat([]string{cmp.Or(task.Assignee, "anyone") + ": " + task.Title, task.Instructions}, task.Criteria, checks), "\n"))
	}
	for _, letter := range order.Letters {
		parts = append(parts, "→ "+letter.To+": "+letter.Text)
	}
	return plaintext.Paragraphs(parts...)
}

// roster names the members, and the tasks that are not done.
func roster(board *team.Board) string {
	text := "Members: " + cmp.Or(strings.Join(listOf(board.Members, func(member team.Member) string { return member.Name }), ", "), "none") + "."
	for _, state := range []team.TaskState{team.Running, team.Open, team.Failed, team.Cancelled} {
		tasks := slices.DeleteFunc(slices.Clone(board.Tasks), func(task team.Task) bool { return task.State != state })
		if len(tasks) > 0 {
			text += fmt.Sprintf(" Tasks %s: %s.", state, strings.Join(listOf(tasks, func(task team.Task) string { return task.ID }), ", "))
		}
	}
	return text
}
