package journal

import (
	"strings"

	"github.com/carina-engine/carina/asset"
)

// AboutFile is Sample for a question about a file that is the player's. The
// game's own files are the same in a replay, so questions about them are not stored.
func (j *Journal) AboutFile(assets *asset.Server, topic string, id asset.ID, read func() ([]byte, error)) ([]byte, error) {
	if j.Sampling() {
		assigns := assets.Assigns()
		next, _ := assets.Resolve(id)
		for range len(assigns) { // through the aliases
			assign, _, _ := strings.Cut(string(next), ":")
			if assign = strings.ToLower(assign); assign == "user" || assign == "temp" {
				return j.Sample(topic+string(id), read)
			}
			next = asset.ID(assigns[assign])
		}
	}
	return read()
}

// ReadFile reads a file for the simulation, or for a frame.
func (j *Journal) ReadFile(assets *asset.Server, id asset.ID) ([]byte, error) {
	return j.AboutFile(assets, "file:", id, func() ([]byte, error) { return assets.Read(id) })
}
