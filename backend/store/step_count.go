package store

// CountSteps counts the steps that a run has reached.
func (s *Store) CountSteps(run *Run) (count int, err error) {
	err = s.reader.Raw("SELECT count(*) FROM steps WHERE run = ?", run.Number).Row().Scan(&count)
	return count, err
}
