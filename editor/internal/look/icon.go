package look

import (
	"path"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
)

const iconPrefix = "icon-"

// Icon returns the image of one of the drawings in icons.go, for a button, an image or
// an item. An unknown name gives a general one, and "" no image.
func Icon(name string) string {
	if name == "" {
		return ""
	} else if _, ok := icons[name]; !ok {
		name = "component"
	}
	return Skin + "/" + iconPrefix + name
}

// classIcons and fileIcons are decoration: what they lack gets a general icon.
var (
	classIcons = byWord(map[string]string{
		"node": "Node ModelNode", "transform": "Transform", "object": "Object", "shape": "Shape nshapenode", "model": "Model", "material": "Material",
		"camera": "Camera Camera2D Fly Follow Maya FlyCamera FollowCamera MayaCamera", "light": "Light nlightnode", "sky": "Sky Env",
		"fog": "Fog", "water": "Water", "terrain": "Terrain", "mirror": "Mirror ReflectionProbe", "eye": "Visibility Senses",
		"effect": "Effect Emitter", "sound": "Sound Listener Bus ReverbZone", "video": "Video", "keys": "Animator Timeline Flipbook",
		"collider": "Collider", "body": "RigidBody Projectile", "character": "Character", "joint": "Joint ModelSocket",
		"vehicle": "Vehicle", "wheel": "Wheel", "path": "Agent NavLink NavDoor", "mesh": "NavMesh NavGrid FlowField", "brain": "Brain",
		"network": "Replicated Predicted Presence", "picture": "Sprite", "tiles": "TileMap", "script": "Script", "prefab": "Scene",
		"widget": "Widget", "window": "Window GroupBox ScrollPane", "button": "Button MenuItem", "label": "Label", "image": "Image",
		"checkbox": "CheckBox", "radiobutton": "RadioButton", "slider": "Slider ScrollBar", "progressbar": "ProgressBar",
		"editbox": "TextField Spinner", "combobox": "ComboBox", "list": "ItemList MenuList Tree", "tabs": "Tabs",
		"row": "Row Splitter", "column": "Column", "table": "Grid",
	})
	fileIcons = byWord(map[string]string{
		"scene": ".scene.json .n2", "script": ".js .mjs .ts .go .tcl", "layout": ".layout", "model": ".glb .gltf .obj .n3d2 .nvx2",
		"picture": ".png .jpg .jpeg .bmp .tga .dds .hdr .gif .webp", "sound": ".wav .ogg .mp3 .flac", "video": ".webm .mp4",
		"material": ".mtl .glsl", "keys": ".keys.toml .nanim2 .nax2",
		"font": ".ttf .otf .ttc .woff .font", "tiles": ".map .tmj .tmx .imageset", "window": ".scheme .looknfeel",
		"data": ".json .toml .xml .yaml .csv", "text": ".txt .md",
	})
)

func byWord(lists map[string]string) map[string]string {
	index := map[string]string{}
	for icon, words := range lists {
		for word := range strings.FieldsSeq(words) {
			index[word] = Icon(icon)
		}
	}
	return index
}

// ClassIcon returns the image for a class or a component of that name. One without
// an icon of its own has that of a component or of its base class, or a general one.
func ClassIcon(r *registry.Registry, name string) string {
	for name != "" {
		if icon := classIcons[name]; icon != "" {
			return icon
		}
		class, err := r.Class(name)
		if err != nil {
			break
		}
		for _, component := range class.Components {
			if icon := classIcons[component]; icon != "" && component != "Transform" {
				return icon
			}
		}
		name = class.Base
	}
	return Icon("component")
}

// ObjectIcon returns the image for an object: its class's, or for a plain node that of
// its most telling component.
func ObjectIcon(r *registry.Registry, e ecs.Entity) string {
	icon := ClassIcon(r, r.ClassOf(e).Name)
	if icon != classIcons["Node"] && icon != classIcons["Object"] {
		return icon
	}
	for _, t := range r.TypesOf(e) {
		switch t.Name {
		case "Transform", "Visibility", "Script", "Material", "Replicated", "Scene":
		default:
			if own := classIcons[t.Name]; own != "" {
				return own
			}
		}
	}
	return icon
}

// FileIcon returns the image for a kind of file.
func FileIcon(file asset.ID) string {
	name := strings.ToLower(string(file))
	last := path.Ext(name)
	if last == ".toml" && (strings.HasPrefix(name, "particles:") || strings.Contains("/"+name, "/particles/")) {
		return Icon("effect")
	}
	for _, ending := range [...]string{path.Ext(strings.TrimSuffix(name, last)) + last, last} {
		if icon := fileIcons[ending]; icon != "" {
			return icon
		}
	}
	return Icon("file")
}
