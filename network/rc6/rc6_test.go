package rc6_test

import (
	"bytes"
	"crypto/cipher"
	"crypto/des"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/carina-engine/carina/network/rc6"
)

// The first vector of "The RC6 Block Cipher" (1998): a key and a block of zeros.
func ExampleNewCipher() {
	block, err := rc6.NewCipher(make([]byte, 16))
	if err != nil {
		panic(err)
	}
	data := make([]byte, rc6.BlockSize)
	block.Encrypt(data, data)
	fmt.Printf("%x\n", data)
	// Output: 8fc3a53656b1f778c129df4e9848a41e
}

type hexBytes []byte

func (h *hexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.DecodeString(string(text))
	return err
}

type vector struct {
	Mode                           string
	Key, IV, Plaintext, Ciphertext hexBytes
}

func TestPublishedVectors(t *testing.T) {
	text, err := os.ReadFile("../../../shared/data/ciphers/vectors.json")
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("../shared/data/ciphers is absent")
	}
	var vectors map[string][]vector
	if err := errors.Join(err, json.Unmarshal(text, &vectors)); err != nil {
		t.Fatal(err)
	}
	for name, newCipher := range map[string]func([]byte) (cipher.Block, error){"rc6": rc6.NewCipher, "tdes": des.NewTripleDESCipher} {
		if len(vectors[name]) == 0 {
			t.Errorf("no vectors for %s", name)
		}
		for i, v := range vectors[name] {
			block, err := newCipher(v.Key)
			if err != nil {
				t.Fatal(err)
			}
			sealed, opened := bytes.Clone(v.Plaintext), bytes.Clone(v.Ciphertext)
			if v.Mode == "CBC" {
				cipher.NewCBCEncrypter(block, v.IV).CryptBlocks(sealed, sealed)
				cipher.NewCBCDecrypter(block, v.IV).CryptBlocks(opened, opened)
			} else {
				for at := 0; at < len(sealed); at += block.BlockSize() {
					block.Encrypt(sealed[at:], sealed[at:])
					block.Decrypt(opened[at:], opened[at:])
				}
			}
			if !bytes.Equal(sealed, v.Ciphertext) || !bytes.Equal(opened, v.Plaintext) {
				t.Errorf("%s %d: encrypts to %x and decrypts to %x", name, i, sealed, opened)
			}
		}
	}
}

func TestKeySizesAndRoundTrips(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for size := range 40 {
		key, plain, data := make([]byte, size), make([]byte, rc6.BlockSize), make([]byte, rc6.BlockSize)
		_, _ = random.Read(key)
		block, err := rc6.NewCipher(key)
		if valid := size == 16 || size == 24 || size == 32; valid != (err == nil) {
			t.Fatalf("a key of %d bytes: %v", size, err)
		}
		for i := 0; err == nil && i < 200; i++ {
			_, _ = random.Read(plain)
			block.Encrypt(data, plain)
			if block.Decrypt(data, data); !bytes.Equal(data, plain) {
				t.Fatalf("%x came back as %x with the key %x", plain, data, key)
			}
		}
	}
}
