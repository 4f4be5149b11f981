// Package locale gives a game's texts in the player's language, with arguments
// and plurals. The texts of a language are in home:locale/LANGUAGE.toml;
// docs/services.md describes the file.
package locale

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/language"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/internal/suggest"
)

// mostWarnings bounds the memory that made-up ids can take.
const mostWarnings = 1000

// Plugin is the service /sys/servers/locale. The language starts as the
// fallback, which starts as English. It is no part of the simulation; what a
// tick reads of it is recorded input.
type Plugin struct {
	app        *app.App
	journal    *journal.Journal
	settings   settings
	chain      []source // where a text is looked for, in turn; nil until first use
	generation uint64   // of the assets when the chain was made
	warned     map[string]bool
	changed    func() error
}

type settings struct {
	language, fallback language.Tag
	files              []file // added by Load, the last first
}

type file struct {
	language language.Tag
	id       asset.ID
}

type source struct {
	language language.Tag
	texts    table
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	*p = Plugin{app: a, journal: journal.Of(a.World), settings: settings{fallback: language.English}, warned: map[string]bool{}}
	p.register(a.Registry)
	return nil
}

func parseLanguage(name string) (language.Tag, error) {
	bare, _, _ := strings.Cut(name, ".") // as in de_DE.UTF-8
	tag, err := language.Parse(bare)
	if err != nil || tag.IsRoot() {
		return tag, fmt.Errorf(`%q is not a language tag, such as "de" or "pt-BR"`, name)
	}
	return tag, nil
}

// Language returns the language in use, as a BCP 47 tag.
func (p *Plugin) Language() string { return p.journal.Text("locale.language", "", p.language()) }

func (p *Plugin) language() string {
	if p.settings.language.IsRoot() {
		return p.settings.fallback.String()
	}
	return p.settings.language.String()
}

// SetLanguage switches to a language, such as "de" or "pt-BR", and emits the
// service's signal "changed". A language without texts shows the fallback's. If
// a file is damaged, nothing changes.
func (p *Plugin) SetLanguage(name string) error {
	return p.change(name, func(s *settings, tag language.Tag) { s.language = tag })
}

// SetFallback names the language whose texts stand in for missing ones.
func (p *Plugin) SetFallback(name string) error {
	return p.change(name, func(s *settings, tag language.Tag) { s.fallback = tag })
}

// Load adds a file's texts to a language, over those that it has. The file is
// TOML, or one of Nebula's Excel 2003 XML tables.
func (p *Plugin) Load(name string, id asset.ID) error {
	if _, err := asset.Load(p.app.Assets, id, decode); err != nil {
		return err
	}
	return p.change(name, func(s *settings, tag language.Tag) {
		others := slices.DeleteFunc(slices.Clone(s.files), func(f file) bool { return f == file{tag, id} })
		s.files = slices.Insert(others, 0, file{tag, id})
	})
}

func (p *Plugin) change(name string, edit func(*settings, language.Tag)) error {
	tag, err := parseLanguage(name)
	if err != nil {
		return err
	}
	s := p.settings
	edit(&s, tag)
	chain, err := p.chainOf(s)
	if err != nil {
		return err
	}
	p.settings, p.chain, p.generation = s, chain, p.app.Assets.Generation()
	p.app.Fail(p.changed())
	return nil
}

// chainOf loads what it can: for de-AT, the texts of de-AT, de and the fallback.
func (p *Plugin) chainOf(s settings) (chain []source, err error) {
	chain = []source{}
	add := func(tag language.Tag, id asset.ID, optional bool) {
		if texts, failed := asset.Load(p.app.Assets, id, decode); failed == nil {
			chain = append(chain, source{tag, texts})
		} else if !optional || !errors.Is(failed, fs.ErrNotExist) {
			err = errors.Join(err, failed)
		}
	}
	for _, tag := range withParents(s.language, s.fallback) {
		for _, f := range s.files {
			if f.language == tag {
				add(tag, f.id, false)
			}
		}
		add(tag, asset.ID("home:locale/"+tag.String()+".toml"), true)
	}
	return chain, err
}

// withParents follows each tag with the wider ones that Unicode gives it, and
// with its bare language, which for zh-TW is not among those.
func withParents(tags ...language.Tag) (all []language.Tag) {
	for _, tag := range tags {
		base, _ := tag.Base()
		for ; !tag.IsRoot(); tag = tag.Parent() {
			if !slices.Contains(all, tag) {
				all = append(all, tag)
			}
			if bare := language.Make(base.String()); tag.Parent().IsRoot() && !slices.Contains(all, bare) {
				all = append(all, bare)
			}
		}
	}
	return all
}

func (p *Plugin) find(id string) (source, bool) {
	if now := p.app.Assets.Generation(); p.chain == nil || p.generation != now {
		var err error
		p.chain, err = p.chainOf(p.settings)
		p.generation = now
		p.app.Fail(err)
	}
	i := slices.IndexFunc(p.chain, func(s source) bool { return s.texts[id] != nil })
	if i < 0 {
		return source{}, false
	}
	return p.chain[i], true
}

// Has reports whether the language, or one that it falls back on, has a text.
func (p *Plugin) Has(id string) bool {
	_, ok := p.find(id)
	return p.journal.Text("locale.has:", id, strconv.FormatBool(ok)) == "true"
}

// Text returns a text with its arguments filled in. They are one map[string]any,
// for {name}, or any values, for {0}, {1} and so on. The plural form follows the
// argument named count, or else the first number, which is also {count}.
//
// A text that no language has is "Localize: ID", and one warning.
func (p *Plugin) Text(id string, args ...any) string {
	return p.journal.Text("locale:", id, p.text(id, args))
}

func (p *Plugin) text(id string, args []any) string {
	s, ok := p.find(id)
	if !ok {
		p.warnOnce(id, func() string {
			var ids []string
			for _, s := range p.chain {
				ids = slices.AppendSeq(ids, maps.Keys(s.texts))
			}
			return fmt.Sprintf("there is no text %q in the language %s or its fallback%s", id, p.language(), suggest.Hint(id, ids))
		})
		return "Localize: " + id
	}
	text, missing := format(s.language, s.texts[id], args)
	if missing != "" {
		p.warnOnce(id, func() string {
			return fmt.Sprintf("the text %q (%v) was given no argument %q", id, s.language, missing)
		})
	}
	return text
}

func (p *Plugin) warnOnce(id string, message func() string) {
	if !p.warned[id] && len(p.warned) < mostWarnings {
		p.warned[id] = true
		p.app.Log.Warn(message())
	}
}

// SystemLanguage returns the language that the environment's LC_ALL,
// LC_MESSAGES or LANG names, or "" if none does.
func SystemLanguage() string {
	for _, variable := range []string{"LC_ALL", "LC_MESSAGES", "LANG"} {
		name, _, _ := strings.Cut(os.Getenv(variable), "@")
		if tag, err := parseLanguage(name); err == nil {
			return tag.String()
		} else if name != "" {
			break
		}
	}
	return ""
}
