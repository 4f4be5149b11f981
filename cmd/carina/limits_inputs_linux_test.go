package main

import (
	"archive/zip"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"strings"
	"testing"
)

// These make small files that claim, or come to, too much.

const saveSignature = "\x89CARINA\r\n\x1a\nS"

// little joins strings, and numbers of fixed size in little-endian order.
func little(parts ...any) string {
	var data []byte
	for _, part := range parts {
		if text, ok := part.(string); ok {
			part = []byte(text)
		}
		data, _ = binary.Append(data, binary.LittleEndian, part) // all have a fixed size
	}
	return string(data)
}

func pngOf(width, height uint32, depth byte) string {
	chunk := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte("IHDR"), width), height)
	chunk = append(chunk, depth, 6, 0, 0, 0)
	return "\x89PNG\r\n\x1a\n\x00\x00\x00\x0d" + string(binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk)))
}

// jpegOf has three components, in a baseline ("\xc0") or progressive ("\xc2") frame.
func jpegOf(frame string, side uint16) string {
	size := string(binary.BigEndian.AppendUint16(nil, side))
	return "\xff\xd8\xff\xfe\x00\x03a\xff" + frame + "\x00\x11\x08" + size + size + "\x03\x01\x11\x00\x02\x11\x00\x03\x11\x00" +
		"\xff\xda\x00\x0c\x03\x01\x00\x02\x00\x03\x00\x00\x00\x00" + strings.Repeat("\x00", 600_000)
}

func saveOf(header string) string {
	start := little(saveSignature, [2]uint32{1, uint32(len(header))}, header)
	return little(start, crc32.Checksum([]byte(start), crc32.MakeTable(crc32.Castagnoli)))
}

func zipOf(t *testing.T, entry string, size uint64) string {
	var pack strings.Builder
	w := zip.NewWriter(&pack)
	_, err := w.CreateRaw(&zip.FileHeader{Name: entry, Method: zip.Deflate, UncompressedSize64: size})
	if err != nil || w.Close() != nil {
		t.Fatal("cannot make a pack:", err)
	}
	return pack.String()
}

// gltfOf has one mesh, whose vertices are zeros unless its accessor gets more members.
func gltfOf(vertices int, inAccessor, atTop string) string {
	return fmt.Sprintf(`{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
		"accessors": [{"componentType": 5126, "type": "VEC3", "count": %d%s}]%s}`, vertices, inAccessor, atTop)
}

func chainedNodes(depth int) string {
	var nodes strings.Builder
	for i := range depth {
		fmt.Fprintf(&nodes, `{"children": [%d]}, `, i+1)
	}
	return `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [` + nodes.String() + "{}]}"
}

// series makes files numbered from 0, each with the next one's number in its text.
func series(count int, name, text string) inputs {
	files := inputs{}
	for i := range count {
		files[fmt.Sprintf(name, i)] = fmt.Sprintf(text, i+1)
	}
	return files
}

func doublingPrefabs(times int) inputs {
	files := series(times, "%d.scene.json", `{"version": 1, "children": [{"prefab": "%[1]d.scene.json"}, {"prefab": "%[1]d.scene.json"}]}`)
	files[fmt.Sprint(times, ".scene.json")] = `{"version": 1}`
	return files
}

// deepScene writes a scene of 100,000 nodes, most of them 4,000 levels down.
const deepScene = `const holder = spawn("Node");
	for (const leaf of spawnMany("Node", 96000)) leaf.parent = holder;
	holder.parent = create("Node", "/game/a" + "/b".repeat(4000));
	scenes.text("/game/a")`
