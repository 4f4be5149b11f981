package look

import "github.com/carina-engine/carina/geom"

// A drawing is strokes on a square of 16 pixels, with y downwards, between semicolons:
//
//	line X Y X Y ...   shape X Y X Y ... (closed)   box LEFT TOP RIGHT BOTTOM
//	ring X Y R   oval X Y RX RY   arc X Y R FROM TO (degrees, clockwise)   pen WIDTH
//
// A verb that ends in * is filled, one in ~ is tinted, and one that starts with - erases.
// The pen is 1 wide at first, so it is crisp at halves.
type drawing struct {
	ink     geom.Color
	strokes string
}

// The inks tell the families apart: what is seen, what collides, and so on.
var (
	plain   = rgb(0xffffff) // a button tints it
	grey    = rgb(0xc5ccd8)
	spatial = rgb(0xfc8c86)
	bright  = rgb(0xffd772)
	solid   = rgb(0x7fd6e0)
	minded  = rgb(0xc9a0f5)
	flat    = rgb(0x93aefa)
	control = rgb(0x8fe59c)
	heard   = rgb(0xf7a8d8)
	coded   = rgb(0x78bdff)
)

const (
	cube   = "shape~ 8 1.5 13.5 4.5 13.5 11.5 8 14.5 2.5 11.5 2.5 4.5; line 2.5 4.5 8 7.5 13.5 4.5; line 8 7.5 8 14.5"
	page   = "shape~ 3.5 1.5 9.5 1.5 12.5 4.5 12.5 14.5 3.5 14.5; line 9.5 1.5 9.5 4.5 12.5 4.5"
	folder = "shape* 1.5 3.5 6 3.5 7.5 5.5 14.5 5.5 14.5 12.5 1.5 12.5"
	eye    = "arc 8 12.4 8 213 327; arc 8 3.6 8 33 147; ring* 8 8 1.9"
	window = "box 1.5 2.5 14.5 13.5"
	slot   = "box 1.5 4.5 14.5 11.5"
	plus   = "; -box* 9 9 16 16; pen 2; line 13 10.5 13 15; line 10.5 13 15 13"
)

var icons = map[string]drawing{
	"play":   {plain, "shape* 4.5 2.5 13 8 4.5 13.5"},
	"pause":  {plain, "box* 4.5 3.5 6.5 12.5; box* 9.5 3.5 11.5 12.5"},
	"step":   {plain, "shape* 3.5 3.5 9.5 8 3.5 12.5; box* 11.5 3.5 12.5 12.5"},
	"stop":   {plain, "box* 3.5 3.5 12.5 12.5"},
	"record": {Error, "ring* 8 8 4.5"},
	"rewind": {plain, "shape* 7.5 4 2 8 7.5 12; shape* 13.5 4 8 8 13.5 12"},

	"select": {plain, "shape* 3.5 1.5 12.5 9.5 8.3 9.8 10.3 13.8 8.8 14.5 6.8 10.5 3.5 13"},
	"move":   {plain, "pen 1.4; line 8 3 8 13; line 3 8 13 8; pen 0.6; shape* 8 0.7 10.3 3.4 5.7 3.4; shape* 8 15.3 10.3 12.6 5.7 12.6; shape* 0.7 8 3.4 5.7 3.4 10.3; shape* 15.3 8 12.6 5.7 12.6 10.3"},
	"rotate": {plain, "ring* 8 8 1; shape* 14.5 2 14.5 6.5 10 6.5; pen 1.6; arc 8 8 5.6 20 325"},
	"scale":  {plain, "box* 1.5 9.5 6.5 14.5; shape* 9.5 1.5 14.5 1.5 14.5 6.5; pen 1.6; line 8 8 12.5 3.5"},
	"snap":   {plain, "pen 3; arc 8 8.5 4.5 0 180; pen 1; box* 2.5 6.5 4.5 8.5; box* 11.5 6.5 13.5 8.5; box~ 2.5 2.5 4.5 4.5; box~ 11.5 2.5 13.5 4.5"},
	"grid":   {plain, "box 1.5 1.5 13.5 13.5; line 5.5 2 5.5 13; line 9.5 2 9.5 13; line 2 5.5 13 5.5; line 2 9.5 13 9.5"},
	"2d":     {plain, "pen 1.4; arc 4.3 6.3 2.3 180 400; line 6.1 7.8 2 12 7 12; line 10.5 4 9.5 4 9.5 12 10.5 12; arc 10.5 8 4 270 450"},
	"local":  {plain, cube},
	"world":  {plain, "ring 8 8 6.5; oval 8 8 2.8 6.5; line 2.3 5.5 13.7 5.5; line 2.3 10.5 13.7 10.5"},
	"focus":  {plain, "line 1.5 5.5 1.5 1.5 5.5 1.5; line 10.5 1.5 14.5 1.5 14.5 5.5; line 14.5 10.5 14.5 14.5 10.5 14.5; line 5.5 14.5 1.5 14.5 1.5 10.5; ring* 8 8 2"},
	"eye":    {grey, "pen 1.2;" + eye},
	"hidden": {Muted, "pen 1.2; arc 8 2.6 8 38 142; line 8 10.6 8 13; line 4.4 9.8 3.2 11.9; line 11.6 9.8 12.8 11.9"},
	"lock":   {grey, "box* 3.5 7.5 12.5 13.5; pen 1.4; arc 8 5 2.8 180 360; line 5.2 5 5.2 7; line 10.8 5 10.8 7; -line 8 9.7 8 11.3"},

	"add":       {plain, "pen 2; line 8 3 8 13; line 3 8 13 8"},
	"remove":    {plain, "pen 2; line 3 8 13 8"},
	"close":     {plain, "pen 1.6; line 4 4 12 12; line 12 4 4 12"},
	"delete":    {plain, "line 2.5 3.5 13.5 3.5; line 6.5 3.5 6.5 1.5 9.5 1.5 9.5 3.5; shape~ 3.5 3.5 12.5 3.5 11.5 14.5 4.5 14.5; line 6.5 6.5 6.5 11.5; line 9.5 6.5 9.5 11.5"},
	"duplicate": {plain, "box~ 5.5 5.5 14.5 14.5; line 3.5 10.5 1.5 10.5 1.5 1.5 10.5 1.5 10.5 3.5"},
	"copy":      {plain, "box~ 5.5 4.5 13.5 14.5; line 3.5 11.5 2.5 11.5 2.5 1.5 10.5 1.5 10.5 2.5"},
	"paste":     {plain, "box~ 2.5 3.5 13.5 14.5; box* 5.5 1.5 10.5 4.5"},
	"rename":    {plain, "shape~ 2.5 13.5 3 10.5 11 2.5 13.5 5 5.5 13; line 9.3 4.2 11.8 6.7"},
	"undo":      {plain, "pen 1.5; line 5.5 2.5 2.5 5.5 5.5 8.5; line 3 5.5 9.5 5.5; arc 9.5 9.25 3.75 -90 90; line 9.5 13 6 13"},
	"redo":      {plain, "pen 1.5; line 10.5 2.5 13.5 5.5 10.5 8.5; line 13 5.5 6.5 5.5; arc 6.5 9.25 3.75 90 270; line 6.5 13 10 13"},
	"revert":    {plain, "shape* 2.5 3 2.5 6.5 6 6.5; pen 1.5; arc 8 8 4.7 215 510"},
	"reload":    {plain, "shape* 13.5 2.5 13.5 6.5 9.5 6.5; pen 1.5; arc 8 8 5 25 325"},
	"save":      {plain, "shape~ 2.5 2.5 11.5 2.5 13.5 4.5 13.5 13.5 2.5 13.5; box* 5.5 2.5 9.5 5.5; box 4.5 9.5 11.5 13.5"},
	"open":      {plain, "line 1.5 12.5 1.5 3.5 6 3.5 7.5 5.5 12.5 5.5 12.5 7.5; shape~ 1.5 12.5 4 7.5 15 7.5 12.5 12.5"},
	"search":    {plain, "pen 1.5; ring 6.7 6.7 4.3; pen 2; line 10.2 10.2 13.7 13.7"},
	"filter":    {plain, "shape~ 1.5 2.5 14.5 2.5 9.5 8.5 9.5 14 6.5 12.5 6.5 8.5"},
	"clear":     {plain, "pen 1.4; ring 8 8 5.8; line 4 12 12 4"},
	"more":      {plain, "ring* 8 3 1; ring* 8 8 1; ring* 8 13 1"},
	"up":        {plain, "pen 1.6; line 4 10 8 6 12 10"},
	"down":      {plain, "pen 1.6; line 4 6 8 10 12 6"},
	"left":      {plain, "pen 1.6; line 10 4 6 8 10 12"},
	"right":     {plain, "pen 1.6; line 6 4 10 8 6 12"},
	"check":     {plain, "pen 2; line 3 8.5 6.5 12 13 4.5"},
	"link":      {plain, "pen 1.4; arc 10.7 5.3 3 135 -225; arc 5.3 10.7 3 -45 315; -ring* 8 8 2; line 5.8 10.2 10.2 5.8"},
	"external":  {plain, "line 6.5 3.5 2.5 3.5 2.5 13.5 12.5 13.5 12.5 9.5; line 9.5 1.5 14.5 1.5 14.5 6.5; pen 1.3; line 7.5 8.5 14 2"},
	"import":    {plain, "line 2.5 9.5 2.5 13.5 13.5 13.5 13.5 9.5; pen 1.6; line 8 2 8 10; line 5 7.3 8 10.3 11 7.3"},
	"settings":  {plain, "pen 2.6; line 8 2.2 8 13.8; line 3 5.1 13 10.9; line 3 10.9 13 5.1; ring* 8 8 3.6; pen 1; -ring* 8 8 1.8"},
	"help":      {plain, "ring 8 8 6.5; pen 1.4; arc 8 6.2 2 180 430; line 8 8.3 8 9.2; line 8 11.6 8 11.7"},
	"keyboard":  {plain, "box~ 1.5 3.5 14.5 12.5; line 4.5 10.5 11.5 10.5; line 3.5 6.5 4.5 6.5; line 7.5 6.5 8.5 6.5; line 11.5 6.5 12.5 6.5"},

	"error":     {Error, "ring* 8 8 6; pen 1.6; -line 5.5 5.5 10.5 10.5; -line 10.5 5.5 5.5 10.5"},
	"problems":  {plain, "shape 8 2 14.5 13.5 1.5 13.5; line 8 6.4 8 9.2; line 8 11.3 8 11.4"},
	"warning":   {Warning, "shape* 8 2 14.5 13.5 1.5 13.5; pen 1.7; -line 8 6.2 8 9.2; -line 8 11.7 8 11.8"},
	"info":      {Accent, "ring* 8 8 6; pen 1.8; -line 8 7.7 8 11.3; -line 8 4.8 8 4.9"},
	"console":   {plain, window + "; pen 1.3; line 4.3 5.7 6.7 8 4.3 10.3; pen 1; line 8.5 10.5 11.5 10.5"},
	"profiler":  {plain, "box* 2.5 9.5 4.5 13.5; box* 6.5 2.5 8.5 13.5; box* 10.5 6.5 12.5 13.5"},
	"timeline":  {plain, "ring 8 8 6.5; pen 1.4; line 8 4.3 8 8 10.7 9.7"},
	"inspector": {plain, "line 1.5 3.5 14.5 3.5; line 1.5 7.5 14.5 7.5; line 1.5 11.5 14.5 11.5; ring* 5.5 3.5 1.3; ring* 10.5 7.5 1.3; ring* 6.5 11.5 1.3"},
	"tree":      {plain, "box* 1.5 1.5 5.5 3.5; line 3.5 3.5 3.5 12.5 8.5 12.5; line 3.5 7.5 8.5 7.5; box* 8.5 6.5 13.5 8.5; box* 8.5 11.5 13.5 13.5"},
	"plugin":    {plain, "shape~ 3.5 5.5 12.5 5.5 12.5 8.5 9.5 11.5 6.5 11.5 3.5 8.5; pen 2; line 6 2 6 5; line 10 2 10 5; line 8 12 8 14.5"},
	"anchor":    {plain, "pen 1.2; ring 8 3 1.6; line 8 4.6 8 14; line 5.5 6.5 10.5 6.5; arc 8 8.5 5.5 0 180"},

	"folder":    {rgb(0x86aede), folder},
	"newfolder": {plain, folder + plus},
	"file":      {grey, page},
	"text":      {grey, page + "; line 5.5 8.5 10.5 8.5; line 5.5 11.5 10.5 11.5"},
	"data":      {bright, "pen 1.2; line 6 2.5 4.5 3 4.5 6.8 2.5 8 4.5 9.2 4.5 13 6 13.5; line 10 2.5 11.5 3 11.5 6.8 13.5 8 11.5 9.2 11.5 13 10 13.5"},
	"scene":     {grey, "box~ 1.5 6.5 14.5 13.5; box* 1.5 2.5 14.5 4.5; pen 1.3; -line 5.5 1.5 3.5 5.3; -line 9.5 1.5 7.5 5.3; -line 13.5 1.5 11.5 5.3"},
	"prefab":    {coded, cube + "; shape* 8 1.5 13.5 4.5 8 7.5 2.5 4.5"},
	"script":    {coded, "pen 1.5; line 4.7 4.7 1.5 8 4.7 11.3; line 11.3 4.7 14.5 8 11.3 11.3; pen 1.2; line 9.2 3 6.8 13"},
	"layout":    {control, window + "; box* 1.5 2.5 14.5 4.5; box~ 1.5 4.5 5.5 13.5"},
	"model":     {spatial, "shape~ 8 1.5 14 5.5 12.5 13 3.5 13 2 5.5; line 2 5.5 8 8 14 5.5; line 8 1.5 8 8; line 3.5 13 8 8 12.5 13"},
	"picture":   {flat, window + "; shape* 3.5 11.5 6.5 7.5 8.7 10.2 10.2 8.7 12.5 11.5; ring* 11 5.7 0.8"},
	"sound":     {heard, "shape* 1.5 6.5 4 6.5 7.5 3 7.5 13 4 9.5 1.5 9.5; pen 1.2; arc 8 8 3.2 -45 45; arc 8 8 6 -50 50"},
	"effect":    {bright, "shape* 6.5 3.5 7.8 8.2 12 9.5 7.8 10.8 6.5 15 5.2 10.8 1 9.5 5.2 8.2; line 12.5 1.5 12.5 5.5; line 10.5 3.5 14.5 3.5; ring* 13 13 0.5"},
	"material":  {minded, "ring* 8 8 6; pen 1.5; -arc 8 8 3.8 190 265"},
	"font":      {grey, "pen 1.6; line 3 13.5 8 2.5 13 13.5; line 5 9.7 11 9.7"},
	"video":     {flat, window + "; shape* 6.5 5.5 10.5 8 6.5 10.5"},
	"keys":      {minded, "line 1 8 15 8; shape* 4.5 5 7.2 8 4.5 11 1.8 8; shape* 11.5 5 14.2 8 11.5 11 8.8 8"},

	"node":      {spatial, "pen 2; ring 8 8 5"},
	"object":    {grey, "pen 2; ring 8 8 5"},
	"component": {grey, "shape~ 8 1.5 13.5 4.7 13.5 11.3 8 14.5 2.5 11.3 2.5 4.7; ring* 8 8 1.5"},
	"transform": {spatial, "pen 1.5; line 6.5 2 6.5 9.5 14 9.5; line 6.5 9.5 2 14; pen 1; ring* 6.5 9.5 1.4"},
	"shape":     {spatial, cube},
	"camera":    {minded, "box* 1.5 4.5 10.5 11.5; shape* 11.5 8 14.5 5 14.5 11"},
	"light":     {bright, "ring* 8 6 4; box* 6.5 9.5 9.5 11.5; line 6.5 13.5 9.5 13.5"},
	"sky":       {bright, "ring* 8 8 2.6; pen 1.3; line 8 1 8 2.7; line 8 13.3 8 15; line 1 8 2.7 8; line 13.3 8 15 8; line 3 3 4.2 4.2; line 11.8 11.8 13 13; line 13 3 11.8 4.2; line 4.2 11.8 3 13"},
	"fog":       {grey, "pen 2; line 4 4 13 4; line 2 8 11 8; line 5 12 14 12"},
	"water":     {coded, "ring* 8 10 4; shape* 8 1.5 11.4 7.9 4.6 7.9; -arc 8 10 2.5 95 175"},
	"terrain":   {control, "shape~ 1 13.5 6 3.5 9 9.5 11 6.5 15 13.5"},
	"mirror":    {solid, "box~ 3.5 1.5 12.5 14.5; line 6 7 9 4; line 6.5 10.5 10 7"},
	"collider":  {solid, "box~ 2.5 2.5 13.5 13.5; box* 1.5 1.5 3.5 3.5; box* 12.5 1.5 14.5 3.5; box* 1.5 12.5 3.5 14.5; box* 12.5 12.5 14.5 14.5"},
	"body":      {solid, "ring* 10 10 4; pen 1.3; line 2 2 5 5; line 6.5 1.5 8.3 3.3; line 1.5 6.5 3.3 8.3"},
	"character": {solid, "ring* 8 2.8 1.5; pen 1.7; line 3.5 8 8 6.2 12.5 8; line 8 6.2 8 10; line 5.2 14.3 8 10 10.8 14.3"},
	"joint":     {solid, "pen 1.6; ring 8 6 2.3; line 6.4 7.8 2.5 13; line 9.8 7.6 13.5 13"},
	"vehicle":   {solid, "shape* 1.5 10.5 1.5 7.5 4 7 5.5 3.5 10.5 3.5 12 7 14.5 7.5 14.5 10.5; -ring* 4.7 11.3 2; -ring* 11.3 11.3 2; ring* 4.7 11.3 1.2; ring* 11.3 11.3 1.2"},
	"wheel":     {solid, "ring* 8 8 1.2; pen 2.6; ring 8 8 5.2"},
	"path":      {minded, "ring* 3 13 1.5; ring 13 3 1.8; pen 1.3; line 3 13 4 7.5 12 9 12.8 5"},
	"mesh":      {minded, "shape~ 1.5 4 9 2 14.5 7 12 14 3 12.5; line 1.5 4 7.5 8 9 2; line 14.5 7 7.5 8 12 14; line 7.5 8 3 12.5"},
	"brain":     {minded, "ring* 8 3 1.5; ring* 3 13 1.5; ring* 13 13 1.5; ring* 8 13 1; line 8 3 8 13; line 3 13 3 8.5 13 8.5 13 13"},
	"network":   {coded, "ring* 8 12.5 1; pen 1.5; arc 8 13 5 225 315; arc 8 13 9 225 315"},
	"tiles":     {flat, "box* 2.5 2.5 6.5 6.5; box~ 9.5 2.5 13.5 6.5; box~ 2.5 9.5 6.5 13.5; box* 9.5 9.5 13.5 13.5"},

	"widget":      {control, "pen 2; ring 8 8 5"},
	"window":      {control, window + "; box* 1.5 2.5 14.5 4.5"},
	"button":      {control, "box~ 1.5 4.5 14.5 11.5; pen 2; line 5.5 8 10.5 8"},
	"label":       {control, "pen 2; line 3.5 3 12.5 3; line 8 3 8 13"},
	"image":       {control, window + "; shape* 3.5 11.5 6.5 7.5 8.7 10.2 10.2 8.7 12.5 11.5"},
	"checkbox":    {control, "box 2.5 2.5 13.5 13.5; pen 1.6; line 5 8.3 7.2 10.5 11 5.7"},
	"radiobutton": {control, "ring 8 8 5.8; ring* 8 8 2.4"},
	"slider":      {control, "ring* 6 8 2.4; pen 2; line 2 8 14 8"},
	"progressbar": {control, slot + "; box* 3.5 6.5 8.5 9.5"},
	"editbox":     {control, slot + "; line 4.5 6.5 4.5 9.5"},
	"combobox":    {control, slot + "; shape* 9 7.3 12 7.3 10.5 9"},
	"list":        {control, window + "; line 4.5 5.5 11.5 5.5; line 4.5 8 11.5 8; line 4.5 10.5 11.5 10.5"},
	"tabs":        {control, "box 1.5 5.5 14.5 13.5; box* 1.5 2.5 6.5 5.5; box 6.5 3.5 11.5 5.5"},
	"row":         {control, "box~ 1.5 2.5 14.5 13.5; line 5.8 2.5 5.8 13.5; line 10.2 2.5 10.2 13.5"},
	"column":      {control, "box~ 2.5 1.5 13.5 14.5; line 2.5 5.8 13.5 5.8; line 2.5 10.2 13.5 10.2"},
	"table":       {control, "box~ 1.5 1.5 13.5 13.5; line 7.5 2 7.5 13; line 2 7.5 13 7.5"},
}
