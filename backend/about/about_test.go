package about

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

func TestThePackagesAndTheChangelogHaveThisVersion(t *testing.T) {
	project, err := os.ReadFile("../../wails.json")
	require.NoError(t, err)
	require.Equal(t, Version, gjson.GetBytes(project, "info.productVersion").Str)
	changelog, err := os.ReadFile("../../docs/changelog.md")
	require.NoError(t, err)
	require.Contains(t, string(changelog), "# Changelog\n\n## "+Version)
}
