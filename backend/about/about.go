// Package about says which Troupe this is.
package about

import "runtime/debug"

// Version is also in wails.json, from which the packages take it, and heads the changelog.
const Version = "0.1.0"

// Commit is the start of the hash of the commit that was built, if the build recorded one.
func Commit() string {
	if build, known := debug.ReadBuildInfo(); known {
		for _, setting := range build.Settings {
			if setting.Key == "vcs.revision" {
				return setting.Value[:min(len(setting.Value), 7)]
			}
		}
	}
	return ""
}
