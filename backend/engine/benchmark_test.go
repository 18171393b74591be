package engine_test

import (
	"context"
	"fmt"
	"testing"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// idle does no work and keeps no record, which leaves the engine's own cost.
type idle struct{}

func (idle) Write(engine.Changes)                                    {}
func (idle) Sync() error                                             { return nil }
func (idle) Traits(*workflow.Document, *workflow.Node) engine.Traits { return engine.Traits{} }

func (idle) Run(ctx context.Context, step *engine.Step) engine.Outcome {
	switch step.Node.Kind {
	case "loop":
		return loopKind(ctx, step)
	case "while":
		return whileKind(ctx, step)
	case "if", "switch":
		return engine.Outcome{Output: step.Input, Port: step.Node.Ports()[0]}
	}
	if keysOf(step.Node).Code != "" {
		_, _ = step.Scope.Ancestor(keysOf(step.Node).Code)
	}
	return engine.Outcome{Output: value("1")}
}

func id(i int) string { return fmt.Sprint("n", i) }

var shapes = map[string]func(size int) []workflow.Node{
	"chain": func(size int) []workflow.Node {
		nodes := []workflow.Node{code(id(0))}
		for i := 1; i < size; i++ {
			nodes = append(nodes, workflow.Node{ID: id(i), Kind: "code", DependsOn: []string{id(i - 1)}, Keys: &keys{Code: id(0)}})
		}
		return nodes
	},
	"fan-out": func(size int) []workflow.Node {
		nodes, join := []workflow.Node{code("start")}, code("join")
		for i := range size - 2 {
			nodes, join.DependsOn = append(nodes, code(id(i), "start")), append(join.DependsOn, id(i))
		}
		return append(nodes, join)
	},
	"branches": func(size int) []workflow.Node {
		nodes := []workflow.Node{code(id(0))}
		for i := 0; i+3 < size; i += 3 {
			nodes = append(nodes, node(id(i+1), "if", id(i)), code(id(i+2), id(i+1)+".true"), code(id(i+3), id(i+2), id(i+1)+".false"))
		}
		return nodes
	},
	"switch": func(size int) []workflow.Node {
		nodes := []workflow.Node{node("pick", "switch")}
		for i := range size - 1 {
			keysOf(&nodes[0]).Cases = append(keysOf(&nodes[0]).Cases, id(i))
			nodes = append(nodes, code(id(i), "pick."+id(i)))
		}
		return nodes
	},
	"loop": func(size int) []workflow.Node { return []workflow.Node{loop("l", size, 8, code("work"))} },
	"while": func(size int) []workflow.Node {
		return []workflow.Node{{ID: "w", Kind: "while", Keys: &keys{MaxRounds: size}, Body: []workflow.Node{code("work")}}}
	},
}

func BenchmarkRun(b *testing.B) {
	for name, draw := range shapes {
		for _, size := range []int{1000, 10_000} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				job := engine.Job{Snapshot: &workflow.Snapshot{Document: &workflow.Document{Nodes: draw(size)}}, Inputs: value("{}"), Kinds: idle{}, Journal: idle{}}
				b.ReportAllocs()
				for b.Loop() {
					if result := engine.Run(b.Context(), job); result.Status != workflow.Succeeded {
						b.Fatal(result)
					}
				}
			})
		}
	}
}
