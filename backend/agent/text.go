package agent

import "troupe/backend/plaintext"

// These names stand until their last users have moved.
var Paragraphs, Clip = plaintext.Paragraphs, plaintext.Clip

type Clipped = plaintext.Clipped
