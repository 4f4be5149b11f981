package text

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
)

// newFont is [font.NewFont], which panics on the Apple layout tables that some
// old tools wrote. Such a font is read again without them: it has OpenType's too.
func newFont(loader *opentype.Loader) (parsed *font.Font, err error) {
	defer func() {
		if recover() != nil {
			if loader, err = withoutAppleTables(loader); err == nil {
				parsed, err = font.NewFont(loader)
			}
		}
	}()
	return font.NewFont(loader)
}

// maxRepaired is the most that a repaired font may hold. Tables can overlap, and so add up to more than their file.
const maxRepaired = 64 << 20

func withoutAppleTables(loader *opentype.Loader) (*opentype.Loader, error) {
	var tables []opentype.Table
	size := 0
	for _, tag := range loader.Tables() {
		if slices.Contains([]string{"morx", "kerx", "ankr"}, tag.String()) {
			continue
		}
		content, err := loader.RawTable(tag)
		if err != nil {
			return nil, err
		}
		if size += len(content); size > maxRepaired {
			return nil, fmt.Errorf("its tables hold more than %d MiB", maxRepaired>>20)
		}
		tables = append(tables, opentype.Table{Content: content, Tag: tag})
	}
	return opentype.NewLoader(bytes.NewReader(opentype.WriteTTF(tables)))
}
