package workflow

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/tidwall/gjson"
)

// MarshalJSON writes one flat object, as in a file.
func (n Node) MarshalJSON() ([]byte, error) { return n.appendJSON(nil), nil }

// appendJSON writes the body itself, since the library would scan it again at each level of loops.
func (n Node) appendJSON(out Value) Value {
	type common Node
	flat := common(n)
	flat.Body = nil
	out = append(out, ValueOf(flat)...)
	for _, more := range []Value{ValueOf(n.keys()), ObjectOf(n.strays)} {
		if len(more) > len("{}") {
			out = append(append(out[:len(out)-1], ','), more[1:]...)
		}
	}
	if len(n.Body) == 0 {
		return out
	}
	out = append(out[:len(out)-1], `,"body":[`...)
	for _, inner := range n.Body {
		out = append(inner.appendJSON(out), ',')
	}
	return append(out[:len(out)-1], "]}"...)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (n *Node) UnmarshalJSON(data []byte) error { return n.read(gjson.ParseBytes(data), 0) }

func (n *Node) read(source gjson.Result, depth int) (err error) {
	if !source.IsObject() {
		return fmt.Errorf("%s must be a mapping of names to values, not %s", "node", shown(Value(source.Raw)))
	} else if depth > maxNesting {
		return errors.New(nestedTooDeeply(0).Message)
	}
	*n = Node{}
	kind := source.Get("kind").Str
	into, finish := blankObject(reflect.ValueOf(n).Elem(), kind)
	defer finish()
	source.ForEach(func(name, value gjson.Result) bool {
		switch f := into.byName[name.Str]; {
		case f == nil && slices.Contains([]string{"null", `""`, "false", "0", "[]"}, value.Raw):
		case f == nil:
			n.strays = append(n.strays, Member{name.Str, Value(value.Raw)})
		case f.typ == reflect.TypeFor[[]Node]() && value.IsArray():
			body := value.Array()
			n.Body = make([]Node, len(body))
			for i := 0; i < len(body) && err == nil; i++ {
				err = n.Body[i].read(body[i], depth+1)
			}
		default:
			if err = json.Unmarshal([]byte(value.Raw), into.at(f).Addr().Interface()); err != nil {
				err = fmt.Errorf("%s: %w", f.name, err)
			}
		}
		return err == nil
	})
	// If the key is repeated, the kind is the one whose keys were read.
	n.Kind = kind
	return err
}
