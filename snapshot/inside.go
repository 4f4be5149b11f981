package snapshot

import "github.com/carina-engine/carina/internal/inside"

// The rest of the engine calls these through internal/inside/snapshotx.
func init() {
	inside.Lend("snapshot.setCatalog", (*Store).setCatalog)
	inside.Lend("snapshot.setPrerequisites", (*Store).setPrerequisites)
	inside.Lend("snapshot.migrateNamed", (*Store).migrateNamed)
	inside.Lend("snapshot.nameOf", (*Store).nameOf)
	inside.Lend("snapshot.saved", (*Store).saved)
	inside.Lend("snapshot.digests", (*Store).digests)
	inside.Lend("snapshot.refit", (*Store).refit)
}
