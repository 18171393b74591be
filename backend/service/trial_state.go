package service

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// recordOf gives a trial a state of its own, laid over the real one.
func (c *core) recordOf(run *store.Run, journal *store.Journal) nodes.Record {
	if run.IsTrial() {
		return trialRecord{record{journal, c.db}, c, run}
	}
	return record{journal, c.db}
}

type trialRecord struct {
	record
	core *core
	run  *store.Run
}

// remembered gives, by workflow and key, what the trial and those that it continues have stored.
func (r trialRecord) remembered() (own map[string]map[string]workflow.Value, err error) {
	earlier, err := r.core.lineOf(r.run.ResumedFrom)
	line := append([]store.Run{*r.run}, earlier...)
	for i := 0; i < len(line) && err == nil; i++ {
		var value workflow.Value
		if value, err = r.db.TrialState(&line[i]); value != nil {
			err = json.Unmarshal(value, &own)
			return own, err
		}
	}
	return map[string]map[string]workflow.Value{}, err
}

func (r trialRecord) State(name string) ([]workflow.Member, error) {
	own, err := r.remembered()
	if err != nil {
		return nil, err
	}
	members, err := r.db.State(name)
	members = slices.DeleteFunc(members, func(each workflow.Member) bool { return own[name][each.Key] != nil })
	for _, key := range slices.Sorted(maps.Keys(own[name])) {
		members = append(members, workflow.Member{Key: key, Value: own[name][key]})
	}
	return members, err
}

func (trialRecord) LockState(context.Context, string) (func(), error) { return func() {}, nil }

func (r trialRecord) Remember(name, key string, value workflow.Value) error {
	own, err := r.remembered()
	if err != nil {
		return err
	}
	if own[name] == nil {
		own[name] = map[string]workflow.Value{}
	}
	own[name][key] = value
	return r.db.SetTrialState(r.run, workflow.ValueOf(own))
}
