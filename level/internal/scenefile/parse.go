package scenefile

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/registry"
)

type role uint8

const (
	asRoot role = iota
	asChild
	asOverride
)

// maxPath is the most names in an override's path: the depth of the tree.
const maxPath = 4096

// Parse reads a scene. Its error is an [*Error].
func Parse(data []byte) (*Node, error) {
	if !bytes.HasPrefix(data, []byte("{")) {
		data, _, _ = transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data) // what is cut short fails below
	}
	r := &reader{text: string(data), line: 1}
	// The version comes first, since nothing else about a newer file is known.
	if first := *r; !first.version() {
		return nil, first.err
	}
	root := &Node{}
	if r.node(root, asRoot); r.peek() != 0 || r.text != "" {
		r.expected("the end of the file")
	}
	if r.err != nil {
		return nil, r.err
	}
	return root, nil
}

func (r *reader) version() (known bool) {
	r.object(func(key string, line int) {
		if key != "version" {
			r.value(nil)
			return
		}
		switch version := r.integer(); {
		case version > Version:
			r.failAt(line, "this scene has version %d, and this Carina reads up to %d; it needs a newer Carina", version, Version)
		case version < 1:
			r.failAt(line, "there is no version %d", version)
		default:
			known = true
			r.fail("") // enough is read
		}
	})
	r.failAt(1, `this is not a scene: it has no "version": %d`, Version)
	return known
}

func (r *reader) node(n *Node, as role) {
	r.peek()
	n.Line = r.line
	r.object(func(key string, line int) {
		switch key {
		case "version":
			if r.value(nil); as != asRoot {
				r.failAt(line, `only the file's outermost object has a "version"`)
			}
		case "name", "class", "prefab":
			r.identity(n, key, as)
		case "signals":
			n.Signals = r.strings()
		case "order":
			n.Order = r.strings()
		case "connections":
			n.Connect = r.connections()
		case "disconnect":
			n.Disconnect = r.connections()
		case "overrides":
			r.object(func(path string, _ int) { r.override(n, path) })
		case "children":
			r.children(n)
		default:
			e := Entry{Key: strings.TrimPrefix(key, "+"), Line: line}
			e.Value = r.value(&e.Lines)
			n.Entries = append(n.Entries, e)
		}
	})
}

func (r *reader) identity(n *Node, key string, as role) {
	switch text := r.string(); {
	case as == asOverride:
		r.fail(`an override cannot change the %s; remove the object with null, and add another to "children"`, key)
	case key == "class":
		n.Class = text
	case key == "prefab":
		n.Prefab = text
	case text != "" && registry.SafeName(text) != text:
		r.fail(`%q cannot be a name: one has no slash or control character, and is not "." or ".."`, text)
	default:
		n.Name = text
	}
	if n.Class != "" && n.Prefab != "" {
		r.fail(`an object has a "class" or a "prefab", not both`)
	}
}

func (r *reader) children(n *Node) {
	lines := map[string]int{}
	r.list(func() {
		child := &Node{}
		r.node(child, asChild)
		if line := lines[child.Name]; line > 0 && child.Name != "" {
			r.failAt(child.Line, "the name %q is taken by the sibling at line %d", child.Name, line)
		}
		lines[child.Name], n.Children = child.Line, append(n.Children, child)
	})
}

func (r *reader) override(n *Node, path string) {
	keys := strings.SplitN(path, "/", maxPath+1)
	if len(keys) > maxPath {
		r.fail("the path passes the tree's depth limit of %d", maxPath)
		return
	}
	for _, key := range keys {
		if registry.SafeName(key) != key {
			r.fail(`%q is not the path of something below this object, such as "hinge/handle"`, path)
		}
		if key = Key(SplitKey(key)); n.Overrides[key] == nil {
			n.Override(key, &Node{Line: r.line})
		}
		n = n.Overrides[key]
	}
	if n.Removed = r.take("null"); !n.Removed {
		r.node(n, asOverride)
	}
}

func (r *reader) connections() (all []Connection) {
	r.list(func() {
		var c Connection
		r.object(func(key string, _ int) {
			switch key {
			case "signal":
				c.Signal = r.string()
			case "target":
				c.Target = r.string()
			case "command":
				c.Command = r.string()
			case "priority":
				c.Priority = r.integer()
			default:
				r.fail("a connection has no %q%s", key, suggest.Hint(key, []string{"signal", "target", "command", "priority"}))
			}
		})
		if c.Signal == "" || c.Target == "" || c.Command == "" {
			r.fail(`a connection needs a "signal", a "target" and a "command"`)
		}
		all = append(all, c)
	})
	return all
}
