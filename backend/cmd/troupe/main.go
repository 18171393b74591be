// Troupe's command line. It needs neither a display nor cgo.
package main

import (
	"os"

	"troupe/backend/cli"
	"troupe/backend/script"
)

func main() {
	script.ServeIfWorker()
	paceCollector()
	os.Exit(cli.Main(os.Args[1:]))
}
