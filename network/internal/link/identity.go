package link

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
)

// An identity is a server's certificate.
type identity struct {
	certFile, keyFile string // empty for a development certificate
	log               *slog.Logger

	mu      sync.Mutex
	cert    *tls.Certificate
	stamp   [2]time.Time // of the two files, when last read
	checked time.Time
}

func newIdentity(config ServerConfig) (*identity, error) {
	id := &identity{certFile: config.CertFile, keyFile: config.KeyFile, log: orQuiet(config.Log)}
	switch {
	case id.certFile == "" && id.keyFile == "":
		return id, id.develop(config.DevFile)
	case id.certFile == "" || id.keyFile == "":
		return nil, errors.New("a certificate's file and its key's file must be given together")
	}
	id.stamp = id.modified()
	return id, id.load()
}

func (id *identity) load() error {
	cert, err := tls.LoadX509KeyPair(id.certFile, id.keyFile)
	if err != nil {
		return fmt.Errorf("the certificate %s with the key %s: %w", id.certFile, id.keyFile, err)
	}
	id.cert = &cert
	return nil
}

func (id *identity) modified() (stamp [2]time.Time) {
	for i, name := range []string{id.certFile, id.keyFile} {
		if info, err := os.Stat(name); err == nil {
			stamp[i] = info.ModTime()
		}
	}
	return stamp
}

// current looks for renewed files, once a second at most.
func (id *identity) current() *tls.Certificate {
	id.mu.Lock()
	defer id.mu.Unlock()
	if id.certFile == "" || time.Since(id.checked) < time.Second {
		return id.cert
	}
	id.checked = time.Now()
	if stamp := id.modified(); !stamp[0].Equal(id.stamp[0]) || !stamp[1].Equal(id.stamp[1]) {
		id.stamp = stamp
		if err := id.load(); err != nil {
			id.log.Warn("keeping the old certificate", "error", err)
		} else {
			id.log.Info("read the certificate again", "fingerprint", fingerprint(id.cert.Certificate[0]))
		}
	}
	return id.cert
}

// develop reads the development certificate from a file, or makes it.
func (id *identity) develop(file string) error {
	text, err := os.ReadFile(file)
	if file == "" || errors.Is(err, fs.ErrNotExist) {
		if text, err = selfSigned(); err == nil && file != "" {
			if text, err = createOnce(file, text); err == nil {
				id.log.Info("made a development certificate", "file", file)
			}
		}
	}
	if err != nil {
		return fmt.Errorf("the development certificate: %w", err)
	}
	cert, err := tls.X509KeyPair(text, text)
	if err != nil {
		return fmt.Errorf("%s is damaged; delete it to get a new development certificate: %w", file, err)
	}
	id.cert = &cert
	return nil
}

// selfSigned returns a new certificate and its key in PEM. Clients know it by
// its fingerprint, so it does not expire.
func selfSigned() ([]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "Carina development server"},
		NotBefore:   time.Unix(0, 0),
		NotAfter:    time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	der, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return nil, err
	}
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert})
	return append(text, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})...), nil
}

// createOnce makes a file whole or not at all, for its owner only, and returns
// what it holds: another server that started at the same time may have won.
func createOnce(file string, text []byte) ([]byte, error) {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return nil, err
	}
	temp, err := os.CreateTemp(filepath.Dir(file), ".certificate-*")
	if err != nil {
		return nil, err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(text)
	if err = errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return nil, err
	}
	if err := os.Link(temp.Name(), file); err != nil && !errors.Is(err, fs.ErrExist) {
		// Some file systems have no links.
		if err := os.Rename(temp.Name(), file); err != nil {
			return nil, err
		}
	}
	return os.ReadFile(file)
}

// resetKey lets a restarted server tell its old clients so at once. Servers that
// share a certificate must not share this key, or one could be made to reset
// another's connections.
func (id *identity) resetKey(addr net.Addr) *quic.StatelessResetKey {
	secret, err := x509.MarshalPKCS8PrivateKey(id.cert.PrivateKey)
	if err != nil {
		return nil
	}
	host, _ := os.Hostname()
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte("carina stateless reset " + host + " " + addr.String()))
	return (*quic.StatelessResetKey)(mac.Sum(nil))
}
