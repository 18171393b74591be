package service

import "troupe/backend/about"

// Build says which Troupe this is. Not every build knows its commit.
type Build struct {
	Version string `json:"version"`
	Commit  string `json:"commit,omitempty"`
}

// Build names this build.
func (*Settings) Build() Build { return Build{about.Version, about.Commit()} }
