package cegui

import "strings"

var renamedProperties = map[string]string{
	"UnifiedAreaRect":           "Area",
	"UnifiedPosition":           "Position",
	"UnifiedXPosition":          "XPosition",
	"UnifiedYPosition":          "YPosition",
	"UnifiedSize":               "Size",
	"UnifiedWidth":              "Width",
	"UnifiedHeight":             "Height",
	"UnifiedMinSize":            "MinSize",
	"UnifiedMaxSize":            "MaxSize",
	"Tooltip":                   "TooltipText",
	"CustomTooltipType":         "TooltipType",
	"RiseOnClick":               "RiseOnClickEnabled",
	"ZOrderChangeEnabled":       "ZOrderingEnabled",
	"MouseButtonDownAutoRepeat": "MouseAutoRepeatEnabled",
	"CaratIndex":                "CaretIndex",
}

// PropertyName returns the name that 0.8 has for a property.
func PropertyName(name string) string {
	if now, renamed := renamedProperties[name]; renamed {
		return now
	}
	return name
}

// typeName returns the name that 0.8 has for a built-in window type.
func typeName(name string) string {
	switch name {
	case "DefaultGUISheet":
		return "DefaultWindow"
	case "CEGUI/Checkbox":
		return "CEGUI/ToggleButton"
	}
	return name
}

// rendererName returns the name that 0.8 has for a renderer.
func rendererName(name string) string {
	kind, old := strings.CutPrefix(name, "Falagard/")
	switch {
	case !old:
		return name
	case kind == "Checkbox" || kind == "RadioButton":
		return "Core/ToggleButton"
	case kind == "SystemButton":
		return "Core/Button"
	}
	return "Core/" + kind
}

// childPath turns the suffixes of old names, as in "__auto_a____auto_b__", into a path.
func childPath(name string) string { return strings.ReplaceAll(name, "____auto_", "__/__auto_") }
