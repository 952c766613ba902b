//go:build peers

package release

import (
	"bytes"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"terraform.local/nubes/internal/tftest"
)

const bucketName = "releases"

// bucket is an S3 bucket on loopback that anyone may read.
type bucket struct{ server *url.URL }

func newBucket(t *testing.T) bucket {
	t.Helper()
	server, err := url.Parse(tftest.Moto(t))
	check(t, err)
	client, err := minio.New(server.Host, &minio.Options{Creds: credentials.NewStaticV4("test", "test", "")})
	check(t, err)
	check(t, client.MakeBucket(t.Context(), bucketName, minio.MakeBucketOptions{}))
	check(t, client.SetBucketPolicy(t.Context(), bucketName, `{"Version": "2012-10-17", "Statement": [
		{"Effect": "Allow", "Principal": "*", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::`+bucketName+`/*"}]}`))
	return bucket{server}
}

func (b bucket) env() []string {
	return []string{
		"PUBLISH_TO=s3://" + bucketName,
		"AWS_ENDPOINT_URL=" + b.server.String(),
		"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_SESSION_TOKEN=", "AWS_REGION=",
	}
}

func (b bucket) get(t *testing.T, key string) []byte {
	t.Helper()
	response, err := http.Get(b.server.JoinPath(bucketName, key).String())
	check(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s, %v", key, response.Status, err)
	}
	return content
}

// serve puts the bucket at the root of an HTTPS host that the workspace trusts, and returns the host.
// It answers with the replaced files in place of the bucket's.
func (b bucket) serve(t *testing.T, w *tftest.Workspace, replaced map[string][]byte) string {
	t.Helper()
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(b.server.JoinPath(bucketName)) }}
	server := httptest.NewTLSServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		if content, ok := replaced[strings.TrimPrefix(request.URL.Path, "/")]; ok {
			_, _ = io.Copy(response, bytes.NewReader(content))
			return
		}
		proxy.ServeHTTP(response, request)
	}))
	t.Cleanup(server.Close)
	w.Write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	w.Setenv("SSL_CERT_FILE", w.Path("ca.pem"))
	return server.Listener.Addr().String()
}
