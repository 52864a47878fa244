#!/usr/bin/env bash
# Writes format-1.tar.xz: a collection after two nights, with its inputs.
# Run it with the `toposcope` of commit e81c5de on PATH.
set -euo pipefail
archive=$(dirname "$(realpath "$0")")/format-1.tar.xz
mkdir /tmp/collection && cd /tmp/collection && mkdir texts

echo "We left Bergen in the rain, and the steamer brought us through the fjords to Trondheim." > texts/norway.txt
echo "From Perth we walked to Dundee. Florence carried the maps." > texts/tour.txt
echo "The caravan rested at Kazeh, far from Zanzibar." > texts/caravan.txt
cat > texts/wire.jsonl <<'END'
{"doc_id": "w1", "text": "Floods closed the road from Lima to Cusco.", "desk": "world"}
{"doc_id": "w2", "text": "Snow fell in Oslo on Monday.", "desk": "weather"}
END
cat > texts/notes.jsonl <<'END'
{"text": "A ferry sailed from Helsinki to Tallinn."}
{"text": "The market in Marrakesh opened late."}
END
printf 'file,author,year\nnorway.txt,Anonymous,1874\ntour.txt,Anonymous,1901\n' > catalogue.csv
cat > corrections.csv <<'END'
name,doc_id,place_id,lat,lon
Kazeh,,,-5.02,32.8
Perth,texts/tour.txt,2640358,,
Florence,,none,,
END
toposcope run texts --out map --metadata catalogue.csv --corrections corrections.csv

echo "At Cairo we hired a boat for Luxor." > texts/nile.txt
sed -i 's/on Monday/on Monday and Tuesday/' texts/wire.jsonl
toposcope run texts --out map --metadata catalogue.csv

tar --create --xz --owner=0 --group=0 --numeric-owner --file "$archive" .
rm -r /tmp/collection
