package workflow

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
)

type jsonSchema = map[string]any

// JSONSchema describes the file format to editors. It takes files as Format writes them; Parse
// forgives more, and Validate knows rules that a schema cannot state.
func JSONSchema() []byte {
	root := objectSchema(fieldsOf(reflect.TypeFor[Document]()))
	root["$schema"] = "http://json-schema.org/draft-07/schema#"
	root["title"] = "Troupe workflow"
	root["patternProperties"] = jsonSchema{`^(x-|\$schema$)`: true}
	propertyOf(root, "troupe")["const"] = FormatVersion
	role := propertyOf(root, "roles")["additionalProperties"].(jsonSchema)
	propertyOf(role, "extraTools")["items"].(jsonSchema)["examples"] = extraTools

	definitions := jsonSchema{}
	var byKind []jsonSchema
	for _, kind := range kinds {
		node := objectSchema(kind.layout.fields)
		if kind.Required != "" {
			node["required"] = append(node["required"].([]string), kind.Required)
		}
		definitions[kind.Name] = node
		byKind = append(byKind, jsonSchema{
			"if":   jsonSchema{"properties": jsonSchema{"kind": jsonSchema{"const": kind.Name}}, "required": []string{"kind"}},
			"then": jsonSchema{"$ref": "#/definitions/" + kind.Name},
		})
	}
	definitions["node"] = jsonSchema{
		"type": "object", "required": []string{"id", "kind"},
		"properties": jsonSchema{"kind": jsonSchema{"enum": Kinds()}}, "allOf": byKind,
	}
	root["definitions"] = definitions

	var out bytes.Buffer
	_ = json.Indent(&out, ValueOf(root), "", "  ") // ValueOf gives valid JSON.
	return append(out.Bytes(), '\n')
}

func propertyOf(object jsonSchema, key string) jsonSchema {
	return object["properties"].(jsonSchema)[key].(jsonSchema)
}

func objectSchema(fields []field) jsonSchema {
	properties := jsonSchema{}
	object := jsonSchema{"type": "object", "properties": properties, "additionalProperties": false}
	var required []string
	for _, f := range fields {
		if f.entryKey {
			continue
		}
		if f.placeholder {
			written := propertyOf(object, f.key)
			written["type"], written["pattern"] = []any{written["type"], "string"}, `^\s*\{\{[\s\S]*\}\}\s*$`
			continue
		}
		property := typeSchema(f.typ)
		if f.doc != "" {
			property["description"] = f.doc
		}
		if len(f.enum) > 0 {
			property["enum"] = f.enum
		}
		if !f.optional {
			required = append(required, f.key)
		} else if slices.Contains([]any{"integer", "number"}, property["type"]) {
			property["minimum"] = 0
		}
		properties[f.key] = property
	}
	if required != nil {
		object["required"] = required
	}
	return object
}

func typeSchema(typ reflect.Type) jsonSchema {
	switch typ {
	case reflect.TypeFor[Value]():
		return jsonSchema{}
	case reflect.TypeFor[Node]():
		return jsonSchema{"$ref": "#/definitions/node"}
	case reflect.TypeFor[Duration]():
		return jsonSchema{"type": "string", "pattern": `^([0-9.]+(ms|s|m|h))+$`}
	}
	switch typ.Kind() {
	case reflect.Pointer:
		return typeSchema(typ.Elem())
	case reflect.Struct:
		return objectSchema(fieldsOf(typ))
	case reflect.Slice:
		if _, keyed := entryKeyOf(typ.Elem()); keyed {
			return jsonSchema{"type": "object", "additionalProperties": typeSchema(typ.Elem())}
		}
		return jsonSchema{"type": "array", "items": typeSchema(typ.Elem())}
	case reflect.Bool:
		return jsonSchema{"type": "boolean"}
	case reflect.Int:
		return jsonSchema{"type": "integer"}
	case reflect.Float64:
		return jsonSchema{"type": "number"}
	default:
		return jsonSchema{"type": "string"}
	}
}
