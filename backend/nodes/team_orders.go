package nodes

import "troupe/backend/workflow"

// LedFromOutside reports whether a team's captain is a conversation. Such a team has no goal, which every team in a file must have.
func LedFromOutside(node *workflow.Node) bool { return node.Kind == "team" && JobOf(node).Prompt == "" }

// obey carries out on the board the orders that wait, and gives their ids. They stay unread until they are filed.
func (c *crew) obey() ([]string, error) {
	post := c.run.Record.Post(c.Path)
	unread, err := post.Unread()
	orders, toSend := c.state.Team.ObeyMail(c.rules(), unread)
	for i := 0; i < len(toSend) && err == nil; i++ {
		toSend[i].Text = c.run.Mask.Text(toSend[i].Text)
		err = post.Send(toSend[i])
	}
	return orders, cannot("read the team's mail", err)
}

// fileOrders marks orders as read, once what they changed is on disk.
func (c *crew) fileOrders(orders []string) error {
	if len(orders) == 0 {
		return nil
	}
	c.keepAgentState(*c.state)
	if err := c.Save(true); err != nil {
		return err
	}
	return cannot("read the team's mail", c.run.Record.Post(c.Path).MarkRead(orders...))
}

// serve works for a captain who is outside. The team's output is what that captain has yet to hear.
func (c *crew) serve() (workflow.Value, error) {
	c.team, c.state.Anew = c.muster(), true
	news, err := c.team.Serve()
	return workflow.ValueOf(news), err
}
