package openaiapi

import (
	"encoding/base64"

	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
)

// Text returns a part of a message.
func Text(text string) responses.ResponseInputContentUnionParam {
	return responses.ResponseInputContentParamOfInputText(text)
}

// Image returns a part of a message that shows a PNG.
func Image(png []byte, detail responses.ResponseInputImageDetail) responses.ResponseInputContentUnionParam {
	return responses.ResponseInputContentUnionParam{
		OfInputImage: &responses.ResponseInputImageParam{Detail: detail, ImageURL: param.NewOpt(DataURL(png))},
	}
}

// DataURL returns the address that holds a PNG.
func DataURL(png []byte) string {
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(png)
}

// User returns a message from the user.
func User(parts ...responses.ResponseInputContentUnionParam) responses.ResponseInputItemUnionParam {
	return responses.ResponseInputItemUnionParam{
		OfInputMessage: &responses.ResponseInputItemMessageParam{Type: "message", Role: "user", Content: parts},
	}
}

// Format asks for a reply that is JSON of exactly that schema.
func Format(name string, schema map[string]any) responses.ResponseTextConfigParam {
	return responses.ResponseTextConfigParam{Format: responses.ResponseFormatTextConfigUnionParam{
		OfJSONSchema: &responses.ResponseFormatTextJSONSchemaConfigParam{Name: name, Schema: schema, Strict: param.NewOpt(true)},
	}}
}
