package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/cli"
)

func isNebula(file string) bool { return strings.EqualFold(filepath.Ext(file), ".n2") }

// locate sets the assigns for a file on the command line, and returns its id.
func locate(assets *asset.Server, file string, assigns cli.Pairs) (asset.ID, error) {
	if err := errors.Join(assignExport(assets, file), assigns.Assign(assets)); err != nil {
		return "", err
	}
	return cli.NameFile(assets, file)
}

// exportFolders are those that Nebula's exporters put side by side.
var exportFolders = []string{"gfxlib", "meshes", "textures", "anims"}

// assignExport makes Nebula's assigns stand for the folders of the export that a
// scene or a mesh lies in, if it does. Call it before --assign is applied.
func assignExport(assets *asset.Server, file string) (err error) {
	if !slices.Contains([]string{".n2", ".n3d2", ".nvx2"}, strings.ToLower(filepath.Ext(file))) {
		return nil
	}
	export := exportAround(file)
	for _, name := range exportFolders {
		if dir := filepath.Join(export, name); export != "" && isFolder(dir) {
			err = errors.Join(err, assets.AssignDir(name, dir))
		}
	}
	return err
}

// exportAround returns the nearest export folder above a file, or "".
func exportAround(file string) string {
	file, err := filepath.Abs(file)
	if err != nil {
		return ""
	}
	beside := filepath.Dir(file)
	for dir := beside; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		name := strings.ToLower(filepath.Base(dir))
		if (dir == beside || strings.HasPrefix(name, "export")) && isFolder(filepath.Join(dir, "meshes")) {
			return dir
		}
		if slices.Contains(exportFolders, name) {
			return filepath.Dir(dir)
		}
	}
	return ""
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}
