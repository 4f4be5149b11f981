// Package console is the engine's command line: Nebula's commands in a subset
// of Tcl, with lines of JavaScript. Whatever is in the registry is a command.
//
//	new Shape /game/crate
//	/game/crate.setposition 0 3 0
//	js lookup("/game/crate").position.y
//
// A [Session] is one client's conversation. Use it between frames, or from a
// system that runs alone.
package console

import (
	"fmt"
	"strings"
	"time"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/internal/tcl"
	"github.com/carina-engine/carina/registry"
)

// Plugin adds the console's commands, the class nenv, and the services script
// and console. Open it after scriptjs, if there is to be JavaScript.
type Plugin struct {
	app      *app.App
	registry *registry.Registry
	settings ecs.Map[scriptServer]

	commands, objectCommands map[string]command
	interceptors             []func(*Session, ecs.Entity, string, []string) (string, bool, error)
	classMakers              []func(string) bool
	loaders                  []func(*Session, asset.ID, []byte) (string, bool, error)

	journal  *journal.Journal
	sessions sessions

	own     *Session // the services' session
	history []string
}

// command is one of the console's own, or one that every object has.
type command struct {
	usage, doc string
	run        func(s *Session, e ecs.Entity, args []string) (string, error)
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	p.app, p.registry = a, a.Registry
	a.Registry.AliasClass(objectClass, rootAlias, objectAlias)
	p.addCommands()
	p.addObjectCommands()
	p.addSignalCommands()
	p.registerEnv()
	p.registerServices()
	p.openJournal()
	p.own = p.NewSession()
	return nil
}

// Eval runs a script in the game's own session, which /sys/servers/script uses too.
func (p *Plugin) Eval(script string) (result string, err error) {
	defer p.own.abandon()
	return p.own.Eval(script)
}

// Run runs a file in the game's own session, as the command get does.
func (p *Plugin) Run(id asset.ID) (result string, err error) {
	return p.Eval(tcl.Join([]string{"get", string(id)}))
}

// AddCommand adds a command. usage lists its arguments without its name, as in
// "PATH [COUNT] [MORE...]", and a call with too few or too many is refused.
func (p *Plugin) AddCommand(name, usage, doc string, run func(s *Session, args []string) (string, error)) {
	add(&p.commands, name, usage, doc, func(s *Session, _ ecs.Entity, args []string) (string, error) { return run(s, args) })
}

// AddObjectCommand is AddCommand for a command of every object. A component's
// command of the same name hides it.
func (p *Plugin) AddObjectCommand(name, usage, doc string, run func(s *Session, e ecs.Entity, args []string) (string, error)) {
	add(&p.objectCommands, strings.ToLower(name), usage, doc, run)
}

func add(to *map[string]command, name, usage, doc string, run func(*Session, ecs.Entity, []string) (string, error)) {
	if *to == nil {
		*to = map[string]command{}
	}
	(*to)[name] = command{strings.TrimSpace(strings.TrimPrefix(usage+" ", name+" ")), doc, run}
}

// accepts reports whether e has a command, interceptors aside.
func (p *Plugin) accepts(e ecs.Entity, command string) bool {
	command = strings.ToLower(command)
	_, common := p.objectCommands[command]
	return common || p.componentHas(e, command) || typeHas(p.registry.Common(), command)
}

// intercept adds a function that is asked first about every call of an object.
// The command is in lower case.
func (p *Plugin) intercept(try func(s *Session, e ecs.Entity, command string, args []string) (result string, handled bool, err error)) {
	p.interceptors = append(p.interceptors, try)
}

// unknownClass adds a function that new asks about a class that is not
// registered. It reports whether it has registered one.
func (p *Plugin) unknownClass(register func(name string) bool) {
	p.classMakers = append(p.classMakers, register)
}

// addLoader adds a function that get asks before it runs a file as a plain script.
func (p *Plugin) addLoader(try func(s *Session, id asset.ID, data []byte) (result string, handled bool, err error)) {
	p.loaders = append(p.loaders, try)
}

func (c command) check(name string, args []string) error {
	least, most := tcl.Arity(c.usage)
	return tcl.CheckArity(name, c.usage, len(args), least, most)
}

const (
	scriptPath     = "/sys/servers/script"
	defaultSeconds = 2
	keptLines      = 1000
)

type scriptServer struct {
	TimeLimit float64 `doc:"The seconds that a console line may run. A file may take five times as long." min:"0.01" max:"86400"`
}

type consoleServer struct{}

func (p *Plugin) timeLimit() time.Duration {
	seconds := float64(defaultSeconds)
	if e, ok := p.registry.Lookup(scriptPath); ok && p.settings.Has(e) {
		seconds = p.settings.Read(e).TimeLimit
	}
	return time.Duration(seconds * float64(time.Second))
}

func (p *Plugin) registerServices() {
	r := p.registry
	registry.ServiceAs(r, "script", "ScriptServer", scriptServer{TimeLimit: defaultSeconds}).
		Doc("Runs the console's language in the game's own session.").
		Method("run(script)", "Runs console commands, and returns the last one's result.",
			func(_ ecs.Entity, script string) (string, error) { return p.Eval(script) }).
		Method("runFile(file)", "Runs a console script or a module, or loads a Nebula scene.",
			func(_ ecs.Entity, id asset.ID) (string, error) { return p.Run(id) }).
		Method("call(command, ...args)", "Runs one command or procedure with arguments that need no quoting.",
			func(_ ecs.Entity, name string, args ...any) (string, error) {
				words := []string{name}
				for _, arg := range args {
					words = append(words, p.format(arg, nil))
				}
				return p.Eval(tcl.Join(words))
			}).
		Effects("run", "runFile", "call")
	p.settings = ecs.NewMap[scriptServer](p.app.World)
	r.AliasClass("ScriptServer", "nTclServer", "nScriptServer")

	registry.ServiceAs(r, "console", "ConsoleServer", consoleServer{}).
		Doc("What a console on the screen needs: entry, completion and history.").
		Method("enter(line)", "Runs a line as if it were typed: prints its result, logs its error, and reports whether it worked.", p.enter).
		Method("complete(line)", "Returns the ways in which a line's last word can go on, each as a whole line.",
			func(_ ecs.Entity, line string) []string {
				head, candidates := p.own.Complete(line)
				for i := range candidates {
					candidates[i] = head + candidates[i]
				}
				return candidates
			}).
		Property("history", "The last 1,000 lines that were entered, oldest first.", func(ecs.Entity) []string { return p.history }, nil).
		Method("clearHistory()", "Forgets the lines that were entered.", func(ecs.Entity) { p.history = nil }).
		Effects("enter")
	r.AliasClass("ConsoleServer", "nConServer")
}

func (p *Plugin) enter(_ ecs.Entity, line string) bool {
	p.history = append(p.history[max(0, len(p.history)+1-keptLines):], line)
	show := func(result string, err error) {
		if err != nil {
			p.app.Log.Error(err.Error())
		} else if result != "" {
			fmt.Fprintln(p.own.out(), result)
		}
	}
	result, err := p.own.Eval(line)
	show(result, err)
	p.own.Then(show)
	return err == nil
}
