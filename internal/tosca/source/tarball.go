package source

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
)

func isGzip(data []byte) bool { return bytes.HasPrefix(data, []byte{0x1f, 0x8b}) }

func isTarball(data []byte) bool {
	const magicOffset = 257
	return isGzip(data) || len(data) > magicOffset && bytes.HasPrefix(data[magicOffset:], []byte("ustar"))
}

// tarToZip repacks a tarball in memory, since its files cannot be opened by name.
func tarToZip(data []byte) ([]byte, error) {
	var stream io.Reader = bytes.NewReader(data)
	if isGzip(data) {
		var err error
		if stream, err = gzip.NewReader(stream); err != nil {
			return nil, fmt.Errorf("reading the tarball: %w", err)
		}
	}
	var packed bytes.Buffer
	in, out, size := tar.NewReader(stream), zip.NewWriter(&packed), int64(0)
	for entries := 0; ; entries++ {
		header, err := in.Next()
		switch {
		case errors.Is(err, io.EOF):
			err = out.Close()
			return packed.Bytes(), err
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return nil, fmt.Errorf("reading the tarball: %w", err)
		case entries == maxEntries:
			return nil, errTooManyEntries
		case header.Size > maxUnpackedSize-size:
			return nil, errUnpacksTooLarge
		case header.Typeflag == tar.TypeLink || header.Typeflag == tar.TypeSymlink:
			return nil, fmt.Errorf("entry %q is a link, %s", header.Name, packTheFile)
		}
		size += header.Size
		if header.Typeflag != tar.TypeReg && header.Typeflag != tar.TypeGNUSparse {
			continue
		}
		entry := &zip.FileHeader{Name: path.Clean(header.Name)}
		entry.SetMode(header.FileInfo().Mode())
		file, err := out.CreateHeader(entry)
		if err == nil {
			_, err = io.CopyN(file, in, header.Size)
		}
		if err != nil {
			return nil, fmt.Errorf("reading %q in the tarball: %w", header.Name, err)
		}
	}
}
