package locale

import (
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
)

type server struct{}

func (p *Plugin) register(r *registry.Registry) {
	registry.ServiceAs(r, "locale", "LocaleServer", server{}).Doc("The game's texts in the player's language.").
		Method("text(id, ...args)", "Returns a text, filled in from one object of named arguments, or from numbered ones.",
			func(_ ecs.Entity, id string, args ...any) string { return p.Text(id, args...) }).
		Method("exists(id)", "Whether the language or its fallback has a text.", func(_ ecs.Entity, id string) bool { return p.Has(id) }).
		Method("load(language, file)", "Adds the texts of a TOML file or a Nebula XML table to a language.",
			func(_ ecs.Entity, name string, id asset.ID) error { return p.Load(name, id) }).
		Property("language", `The language in use, such as "de" or "pt-BR".`,
			func(ecs.Entity) string { return p.Language() }, func(_ ecs.Entity, name string) error { return p.SetLanguage(name) }).
		Property("fallback", "The language whose texts stand in for missing ones.",
			func(ecs.Entity) string { return p.journal.Text("locale.fallback", "", p.settings.fallback.String()) }, func(_ ecs.Entity, name string) error { return p.SetFallback(name) }).
		Property("systemLanguage", "The language that the environment names, or an empty string.",
			func(ecs.Entity) string { return p.journal.Text("locale.system", "", SystemLanguage()) }, nil).
		Module("locale").Alias("getLocaleText", "text").
		Signal("changed(language)", "The language, its fallback or its files were changed.")
	r.AliasClass("LocaleServer", "nLocaleServer")
	self, _ := r.Lookup("/sys/servers/locale")
	p.changed = func() error { return r.Emit(self, "changed", p.Language()) }
}
