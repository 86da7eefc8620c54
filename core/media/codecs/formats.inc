// Every format that a value can state in its first bytes. CODEC(Name) makes `Kind::Name` and registers `codecName()`,
// which the format's own file defines. The order breaks ties in sniffing and in statistics, so add new lines last.
CODEC(Jpeg)
CODEC(Png)
CODEC(Gif)
CODEC(Bmp)
CODEC(WebP)
CODEC(Wav)
CODEC(Tensor)
CODEC(Npy)
CODEC(Tiff)
CODEC(Pickle)
