package workflow

// The tests lie outside the package, since the kinds come from package nodes.

const MaxProblems = maxProblems

func YAMLAsJSON(source string) Value {
	root, _ := readYAML(source)
	return root.appendJSON(nil)
}
