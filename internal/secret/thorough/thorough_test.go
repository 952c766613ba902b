package thorough

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"strings"
	"testing"
)

func masked(text string) string {
	var b strings.Builder
	done := 0
	for _, span := range Find(text) {
		b.WriteString(text[done:span.Start] + "§")
		done = span.End
	}
	return b.String() + text[done:]
}

func TestOnlyTheSecretIsFound(t *testing.T) {
	for _, want := range []string{
		"export PGPASSWORD=§\nexport PGUSER=shop\n",
		"[db]\r\npassword = §\r\nuser = shop\r\n",
		"spring.datasource.password=§\nserver.port=8080",
		"db:\n  password: \"§\"\n  user: shop",
		"private_key: |\n  §\nuser: shop",
		"- name: SMTP_PASS\n  value: §\n",
		"host=db user=shop password=§ sslmode=require",
		"Server=db;User Id=shop;Password=§",
		"jdbc:postgresql://db/shop?user=shop&password=§",
		"amqp://shop:§@queue/orders",
		"redis://:§@cache:6379",
		"shop:§@tcp(db:3306)/shop",
		"db:5432:shop:shop:§",
		"machine git.example login shop password §",
		"requirepass §\nport 6379",
		"<password>§</password><user>shop</user>",
		"define('DB_PASSWORD', '§');",
		"create role shop login password '§';",
		"run --db-password § --workers 4",
		"mysql -u shop -p§ shop",
		`curl -H "Authorization: Bearer §" https://shop.example`,
		"echo shop:§ | chpasswd",
	} {
		if got := masked(strings.ReplaceAll(want, "§", "CANARY-7x")); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// Where a secret's end is in doubt, more is taken.
func TestNoPartOfASecretIsLeft(t *testing.T) {
	for _, text := range []string{"Password=CANARY;CANARY", "?password=CANARY&CANARY", "curl -u shop:CANARY https://shop.example", `: "${API_TOKEN:-CANARY}"`} {
		if got := masked(text); strings.Contains(got, "CANARY") {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestTokensAreFoundByTheirShape(t *testing.T) {
	const body = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	for _, token := range []string{"ghp_" + body, "npm_" + strings.ToLower(body), "AIza" + body[:35], "sk_test_" + body[:24], "$2y$10$" + body} {
		if got := masked("deploy with " + token + " today"); got != "deploy with § today" {
			t.Errorf("got %q", got)
		}
	}
}

func TestSecretsAreFoundInsideBase64AndGzip(t *testing.T) {
	script := []byte("#!/bin/sh\nexport DB_PASSWORD=CANARY-7x\n")
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	if _, err := writer.Write(script); err != nil || writer.Close() != nil {
		t.Fatal(err)
	}
	for _, data := range [][]byte{script, packed.Bytes()} {
		if got := masked("content: " + base64.StdEncoding.EncodeToString(data) + "\n"); got != "content: §\n" {
			t.Errorf("got %q", got)
		}
	}
}

func TestPlainTextIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"password_length=16 secret_name=db USE_TOKEN=true", "export DB_PASSWORD=$DB_PASSWORD", "password: ${DB_PASSWORD}",
		"password '{{password}}'", "PASSWORD_FILE=/run/secrets/db", "secret: arn:aws:secretsmanager:eu-west-1:123456789012:secret:db",
		"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINgi4yCp9GXFr03ODrP3kRtnGK3LqaNRd67edQ5nBS/y", "https://shop.example:8443/a?b=c", "mkdir -p /srv/shop",
	} {
		if got := masked(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}
