// The compression formats, in the order in which a file is tried against them. Each line makes a `Compression`, and needs
// a file that defines `const CompressionFormat& formatNAME()`. The index cache stores their places, so add at the end.
COMPRESSION(Gzip)
COMPRESSION(Zlib)
COMPRESSION(Snappy)
COMPRESSION(HadoopSnappy)
