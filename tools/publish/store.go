package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"
	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

type object struct {
	key         string
	contentType string
	content     []byte
}

func fileObject(key string, content []byte) object {
	return object{key, cmp.Or(mime.TypeByExtension(path.Ext(key)), http.DetectContentType(content)), content}
}

// store is what a web server serves. Its get fails with fs.ErrNotExist for a key that it lacks.
type store interface {
	get(ctx context.Context, key string) ([]byte, error)
	put(ctx context.Context, o object) error
}

func openStore(location string) (store, error) {
	name, isBucket := strings.CutPrefix(location, "s3://")
	name = strings.TrimSuffix(name, "/")
	switch {
	case isBucket && !strings.Contains(name, "/"):
		return openBucket(name)
	case strings.Contains(location, "://"):
		return nil, fmt.Errorf("cannot publish to %s: name a folder, or a whole bucket as s3://BUCKET, since a registry lies at its host's root", location)
	default:
		return folder(location), nil
	}
}

type folder string

func (f folder) get(_ context.Context, key string) ([]byte, error) {
	return os.ReadFile(filepath.Join(string(f), key))
}

func (f folder) put(_ context.Context, o object) error {
	file := filepath.Join(string(f), o.key)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return maybe.WriteFile(file, o.content, 0o644)
}

type bucket struct {
	client *minio.Client
	name   string
}

func openBucket(name string) (store, error) {
	endpoint, err := url.Parse(os.Getenv("AWS_ENDPOINT_URL"))
	if err != nil || endpoint.Host == "" {
		return nil, fmt.Errorf("set AWS_ENDPOINT_URL to the URL of the S3 server that holds the bucket %s", name)
	}
	client, err := minio.New(endpoint.Host, &minio.Options{
		Creds:  credentials.NewEnvAWS(),
		Secure: endpoint.Scheme != "http",
		Region: os.Getenv("AWS_REGION"),
	})
	return bucket{client, name}, err
}

func (b bucket) get(ctx context.Context, key string) ([]byte, error) {
	body, err := b.client.GetObject(ctx, b.name, key, minio.GetObjectOptions{})
	if err != nil {
		return nil, err
	}
	defer body.Close()
	content, err := io.ReadAll(body)
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		return nil, fs.ErrNotExist
	}
	return content, err
}

func (b bucket) put(ctx context.Context, o object) error {
	_, err := b.client.PutObject(ctx, b.name, o.key, bytes.NewReader(o.content), int64(len(o.content)), minio.PutObjectOptions{
		ContentType:      o.contentType,
		CacheControl:     "no-cache", // a proxy that kept an index would hide new versions
		SendContentMd5:   true,
		DisableMultipart: true,
	})
	return err
}
