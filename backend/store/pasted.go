package store

// MarkImported has a workflow's abilities shown, and accepted, before its next run.
func (s *Store) MarkImported(id string) error {
	return s.updateWorkflow(id, map[string]any{"imported": true})
}
