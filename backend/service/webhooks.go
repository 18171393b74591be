package service

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"troupe/backend/schedule"
	"troupe/backend/scheduler"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// The limits of one webhook.
const (
	MaxWebhookBytes = 1 << 20
	callsAMinute    = 60
	mostAtOnce      = 16
	busyWait        = 10 * time.Second
	longestKey      = 255
)

const hookVault store.Vault = "webhooks"

// hookSecrets keeps two who first ask for an address at once from each making a secret.
var hookSecrets sync.Mutex

// Limit is a refusal with the code Limited, and how long the caller should wait.
type Limit struct {
	error
	Wait time.Duration
}

func (l *Limit) Unwrap() error { return l.error }

// WebhookPath gives the path, under serve's address, at which a webhook that has been set up is called.
// Its secret is part of it. With renew, a new one takes the old one's place.
func (s *Schedules) WebhookPath(workflowID, node string, renew bool) (string, error) {
	hookSecrets.Lock()
	defer hookSecrets.Unlock()
	stored, found, err := findPairing(s.db, workflowID, node)
	if err != nil {
		return "", err
	}
	if found.row == nil || !found.row.Webhook {
		return "", refuse(Conflict, "%s of %s has no address until it has been switched on as a webhook.", node, stored.Name)
	}
	var secret string
	if renew || found.row.SecretHash == "" {
		secret, err = s.newHookSecret(found.row.ID)
	} else if secret, _, err = hookVault.Get(s.db, found.row.ID); err == nil && hashOf(secret) != found.row.SecretHash {
		// Backups hold no secrets. Merely looking must not break the address that callers still have.
		err = refuse(Conflict, "The address of %s still works, but its secret is not kept on this machine, so it cannot be shown. Renew it to get one that can.", stored.Name)
	}
	if err != nil {
		return "", err
	}
	return "/hooks/" + found.row.ID + "/" + secret, nil
}

// newHookSecret gives the row a hash, so that serve never needs the keyring.
// That may ask a person to unlock it, so it is written outside the transaction.
func (c *core) newHookSecret(id string) (string, error) {
	secret := rand.Text()
	if err := hookVault.Set(c.db, id, secret); err != nil {
		return "", err
	}
	return secret, c.db.Atomically(func(db *store.Store) error {
		row, err := db.Schedule(id)
		if row.SecretHash = hashOf(secret); err != nil {
			return err
		}
		return db.SaveSchedule(row)
	})
}

func hashOf(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// CallWebhook starts the run that a request asks for. A wrong id, a wrong secret and a webhook that is off look alike.
func (s *Services) CallWebhook(id, secret, key string, body []byte) (WebhookCall, error) {
	row, err := s.db.Schedule(id)
	if err != nil || !row.Webhook || !row.Enabled || subtle.ConstantTimeCompare([]byte(hashOf(secret)), []byte(row.SecretHash)) != 1 {
		return WebhookCall{}, notFound(err, "There is no webhook at this address.")
	}
	var object bytes.Buffer
	switch text := bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff"))); {
	case len(key) > longestKey:
		return WebhookCall{}, refuse(Invalid, "The idempotency key is longer than %d bytes.", longestKey)
	case len(text) > 0 && (text[0] != '{' || json.Compact(&object, bytes.ToValidUTF8(text, []byte("\uFFFD"))) != nil):
		return WebhookCall{}, refuse(Invalid, "The body must be a JSON object, which becomes the run's inputs.")
	}
	var earlier string
	admit := func(db *store.Store) (err error) {
		if earlier, err = db.RunWithKey(id, key); earlier != "" {
			return &Error{Code: Conflict} // The caller is given the earlier run.
		}
		return errors.Join(err, s.webhookLimit(db, row))
	}
	// Asked first so that a refusal costs little, and again where it is certain.
	run := &store.Run{Trigger: "webhook", Key: key}
	if err = errors.Join(s.db.Reap(), admit(s.db)); err == nil {
		if spent, _ := scheduler.DaySpent(s.life, s.db, row, s.now()); spent {
			s.alertOfSchedule(row, "has used its daily budget", "Its webhook refuses calls until tomorrow.")
			_, tomorrow := schedule.Today(row.Terms.Rule.Zone, s.now())
			return WebhookCall{}, &Limit{refuse(Limited, "The webhook has used its daily budget."), tomorrow.Sub(s.now())}
		}
		err = s.startPublished(row, run, workflow.MembersOf(object.Bytes()), admit)
	}
	switch {
	case earlier != "":
		return WebhookCall{earlier, true}, nil
	case err != nil:
		return WebhookCall{}, s.forCaller(row, err)
	}
	return WebhookCall{Run: run.ID}, nil
}

// forCaller leaves a caller the refusals that are theirs to mend. Any other is the owner's news, and becomes Internal.
func (c *core) forCaller(row *store.Schedule, err error) error {
	refusal := ErrorOf(err)
	if refusal.Code == Limited {
		return err
	}
	if len(refusal.Problems) > 0 && strings.HasPrefix(refusal.Problems[0].Field, "inputs.") {
		return refuseProblems("The body does not fit the workflow's inputs.", refusal.Problems)
	}
	c.alertOfSchedule(row, "could not start", err.Error())
	return &Error{Code: Internal, Message: err.Error()}
}

func (c *core) webhookLimit(db *store.Store, row *store.Schedule) error {
	recent, recentErr := db.ScheduleRuns(row.ID, callsAMinute)
	if len(recent) == callsAMinute {
		if wait := time.Minute - c.now().Sub(recent[callsAMinute-1].StartedAt).Abs(); wait > 0 {
			return &Limit{refuse(Limited, "The webhook starts at most %d runs a minute.", callsAMinute), wait}
		}
	}
	live, liveErr := db.LiveRuns(row.ID)
	if running := slices.DeleteFunc(live, func(run store.Run) bool { return run.Status != workflow.Running }); len(running) >= mostAtOnce {
		return &Limit{refuse(Limited, "The webhook has %d runs going, which is its limit.", mostAtOnce), busyWait}
	}
	return errors.Join(recentErr, liveErr)
}

// Await gives a run once it is no longer running, in whichever process, or as it stands when the context ends.
func (s *Services) Await(ctx context.Context, id string) (RunDetail, error) {
	select {
	case <-s.Done(id):
	case <-ctx.Done():
	}
	for {
		run, err := s.findRun(id)
		if err != nil {
			return RunDetail{}, err
		}
		if run.Status != workflow.Running || ctx.Err() != nil || !s.pause(signalPeriod) {
			return s.detail(run)
		}
	}
}
