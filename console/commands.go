package console

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/tcl"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scriptjs"
)

func (p *Plugin) addCommands() {
	p.AddCommand("new", "CLASS PATH", "Makes an object and its missing parents, unless something is there, and returns its path.", (*Session).create)
	p.AddCommand("sel", "PATH", "Makes an object the current one, and returns its path.", func(s *Session, args []string) (string, error) {
		e, err := s.cursor.Find(args[0])
		if err != nil {
			return "", err
		}
		if !s.scene.IsZero() && !strings.HasPrefix(args[0], "/") && s.inScene(s.cursor.Current()) && !s.inScene(e) {
			return "", fmt.Errorf("sel %s would leave the scene's root, %s", args[0], p.pathOf(s.scene))
		}
		s.cursor.MoveTo(e)
		return p.pathOf(e), nil
	})
	p.AddCommand("psel", "", "Returns the current object's path.", func(s *Session, _ []string) (string, error) {
		return p.pathOf(s.cursor.Current()), nil
	})
	p.AddCommand("dir", "[PATH]", "Lists the names of an object's children.", (*Session).dir)
	p.AddCommand("delete", "PATH", "Destroys an object with its subtree.", func(s *Session, args []string) (string, error) {
		e, err := s.cursor.Find(args[0])
		if err != nil {
			return "", err
		}
		return "", p.registry.Destroy(e)
	})
	p.AddCommand("exists", "PATH", "Returns 1 if an object is there, and 0 if not.", func(s *Session, args []string) (string, error) {
		if _, ok := p.registry.Deref(s.cursor.Current(), registry.Ref(args[0])); ok {
			return "1", nil
		}
		return "0", nil
	})
	p.AddCommand("find", "PATTERN", "Lists the paths that match a pattern with *, ? and [a-z]; ** stands for any number of levels.",
		func(s *Session, args []string) (string, error) {
			found, err := p.registry.Search(s.cursor.Current(), args[0])
			return p.pathsOf(found), err
		})
	p.AddCommand("get", "FILE", "Runs a console script or a JavaScript module, or loads a Nebula scene under the current object.", (*Session).get)
	p.AddCommand("source", "FILE", "Does what get does, but keeps the current object that the file selects.", (*Session).load)
	p.AddCommand("puts", "[-nonewline] TEXT", "Prints a line.", (*Session).puts)
	p.AddCommand("js", "CODE", "Runs JavaScript: the rest of the line, or one word in braces.", (*Session).js)
	p.AddCommand("step", "[TICKS]", "Runs frames of one tick each, in a console that has its own engine. In a running game it is advance.", (*Session).step)
	p.AddCommand("exit", "[STATUS]", "Ends the script and the game. A status other than 0 is a failure.", (*Session).exit)
	p.AddCommand("help", "[TOPIC]", "Explains a topic, class, component, object or command.", (*Session).help)
}

func (s *Session) create(args []string) (string, error) {
	p, r := s.plugin, s.plugin.registry
	class, err := r.Class(args[0])
	if err != nil && slices.ContainsFunc(p.classMakers, func(register func(string) bool) bool { return register(args[0]) }) {
		class, err = r.Class(args[0])
	}
	if err != nil {
		return "", fmt.Errorf("new %s: %w", args[1], err)
	}
	at, err := s.cursor.Absolute(args[1])
	if err != nil {
		return "", err
	}
	e, there := r.Lookup(at)
	if !there {
		if e, err = r.Create(class.Name, at, nil); err != nil {
			return "", err
		}
	} else if is, _ := r.IsA(e, class.Name); !is {
		p.app.Log.Warn(fmt.Sprintf("new %s: the %s at %s stays as it is", class.Name, p.lineage(e)[0], at))
	}
	return p.pathOf(e), nil
}

// children lists those of an object that have names.
func (p *Plugin) children(e ecs.Entity) (named []ecs.Entity) {
	if e.IsZero() {
		return nil
	}
	for child := range p.app.World.Children(e) {
		if p.registry.Name(child) != "" {
			named = append(named, child)
		}
	}
	return named
}

func (s *Session) dir(args []string) (_ string, err error) {
	e := s.cursor.Current()
	if len(args) > 0 {
		if e, err = s.cursor.Find(args[0]); err != nil {
			return "", err
		}
	}
	var b strings.Builder
	for _, child := range s.plugin.children(e) {
		b.WriteString(tcl.Quote(s.plugin.registry.Name(child)) + " ")
	}
	return b.String(), nil
}

func (s *Session) get(args []string) (string, error) {
	defer func(before ecs.Entity) { s.cursor.MoveTo(before) }(s.cursor.Current())
	return s.load(args)
}

func (s *Session) load(args []string) (string, error) {
	id, assets := asset.ID(args[0]), s.plugin.app.Assets
	s.getting++
	defer func() { s.getting-- }()
	if slices.Contains([]string{".js", ".mjs", ".ts", ".mts"}, strings.ToLower(path.Ext(args[0]))) {
		return "", s.inJavaScript(func(scripts *scriptjs.Plugin) error { return scripts.Run(id) })
	}
	data, err := s.plugin.journal.ReadFile(assets, id)
	if err != nil {
		return "", err
	}
	for _, try := range s.plugin.loaders {
		if result, handled, err := try(s, id, data); handled || err != nil {
			return result, err
		}
	}
	return s.source(assets.Describe(id), data, nil)
}

func (s *Session) puts(args []string) (string, error) {
	text := args[len(args)-1]
	if len(args) == 1 {
		text += "\n"
	} else if args[0] != "-nonewline" {
		return "", errors.New("puts takes one word, so put the text in quotes; usage: puts [-nonewline] TEXT")
	}
	_, err := io.WriteString(s.out(), text)
	return "", err
}

func (s *Session) step(args []string) (_ string, err error) {
	ticks := 1
	if len(args) > 0 {
		if ticks, err = strconv.Atoi(args[0]); err != nil || ticks < 0 {
			return "", fmt.Errorf("expected a number of ticks, got %s; usage: step [TICKS]", tcl.Brief(args[0]))
		}
	}
	if advance, ok := s.plugin.commands["advance"]; ok && !s.OwnsFrames {
		return advance.run(s, ecs.Entity{}, args)
	} else if !s.OwnsFrames {
		return "", errors.New("step is for a console with its own engine; this game runs its frames itself")
	}
	defer func(start time.Time) { s.interp.Excuse(time.Since(start)) }(time.Now())
	for a := s.plugin.app; ticks > 0 && err == nil && !a.Quitting(); ticks-- {
		err = cmp.Or(s.runFrames(func() error { return a.RunFrames(1) }), s.interp.CheckInterrupt())
	}
	if err == nil && s.plugin.app.Quitting() {
		return s.exit(nil)
	}
	return "", err
}

func (s *Session) exit(args []string) (string, error) {
	if !s.scene.IsZero() {
		return "", errors.New("a scene cannot end the game; return ends the file")
	}
	if len(args) > 0 {
		if status, err := strconv.Atoi(args[0]); err != nil {
			return "", fmt.Errorf("expected a whole number, got %s; usage: exit [STATUS]", tcl.Brief(args[0]))
		} else if status != 0 {
			s.plugin.app.Fail(fmt.Errorf("a script ended with exit %d", status))
		}
	}
	s.plugin.app.Quit()
	s.exiting = true
	return "", tcl.ErrExit
}
