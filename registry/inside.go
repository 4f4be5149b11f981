package registry

import "github.com/carina-engine/carina/internal/inside"

// The rest of the engine calls these through internal/inside/registryx.
func init() {
	inside.Lend("registry.trackAuthors", (*Registry).trackAuthors)
	inside.Lend("registry.convertWords", (*Registry).convertWords)
	inside.Lend("registry.convertInto", convertInto)
	inside.Lend("registry.treeVersion", (*Registry).treeVersion)
	inside.Lend("registry.isImplicit", (*Registry).isImplicit)
	inside.Lend("registry.memberNamed", (*Registry).memberNamed)
	inside.Lend("registry.namedType", (*Registry).namedType)
	inside.Lend("registry.onParts", (*Registry).onParts)
	inside.Lend("registry.setParts", (*Registry).setParts)
	inside.Lend("registry.setRestart", (*Registry).setRestart)
	inside.Lend("registry.addTap", (*Registry).addTap)
	inside.Lend("registry.hears", (*Registry).hears)
	inside.Lend("registry.advance", (*Registry).advance)
	inside.Lend("registry.functionCommand", functionCommand)
	inside.Lend("registry.describeFields", describeFields)
	inside.Lend("registry.edit", (*Type).edit)
	inside.Lend("registry.poll", (*Member).poll)
	inside.Lend("registry.bits", (*Member).bits)
	inside.Lend("registry.files", (*Member).files)
	inside.Lend("registry.uniform", (*Member).uniform)
	inside.Lend("registry.stored", (*Member).stored)
	inside.Lend("registry.offset", (*Member).offset)
	inside.Lend("registry.lanes", (*Member).lanes)
	inside.Lend("registry.number", (*Member).number)
	inside.Lend("registry.setNumber", (*Member).setNumber)
	inside.Lend("registry.getNumbers", (*Member).getNumbers)
	inside.Lend("registry.setNumbers", (*Member).setNumbers)
	inside.Lend("registry.numbersOf", (*Member).numbersOf)
	inside.Lend("registry.newMould", (*Registry).newMould)
	inside.Lend("registry.addClassHint", (*Registry).addClassHint)
}
