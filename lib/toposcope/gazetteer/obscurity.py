"""How much less likely a minor place is to be meant than a known village of the same name."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.arrays import Floats

# In nats, by GeoNames feature code.
_CODES = {
    0.0: "PCL PCLI PCLD PCLF PCLS PCLIX TERR CONT OCN SEA ADM1 ADM2 PPLC PPLA PPLA2 PPLG",
    1.0: "PPL PPLA3 PPLA4 PPLA5 PPLX PPLS STLMT RGN GULF STRT DSRT MTS ISLS PEN AIRP",
    1.5: "PPLL PPLH PPLQ PPLW PPLF PPLR PPLCH ADM1H ADM2H PCLH ADM3 ADMD ANS RUIN FT BTL",
    2.0: "STM ISL MT PK VLC PASS GAP FORD FY BAY SD CAPE LK VAL FLLS CSTL PAL PRK HBR AREA PLN",
    3.0: "ADM4 HLL HLLS RDGE PT RSV CNL SWMP SPNG COVE CHN BCH FRST EST MSTY HSTS BDG LCTY INSM",
}
_OF_CODE = {code: nats for nats, codes in _CODES.items() for code in codes.split()}
_OTHER = 5.0  # Hotels, farms, schools and the like.
_KNOWN_POPULATION = 500  # From here on, GeoNames lists a town among its cities.


def obscurity_of(feature_codes: pa.Array, populations: pa.Array) -> Floats:
    """The obscurity of places of these kinds and sizes: 0 for those that count as known."""
    at = pc.index_in(feature_codes, pa.array(list(_OF_CODE))).fill_null(-1).to_numpy()
    is_town = pc.starts_with(feature_codes, "PPL")
    is_known = pc.and_(is_town, pc.greater_equal(populations.fill_null(0), _KNOWN_POPULATION))
    return np.where(np.asarray(is_known), 0, np.array([*_OF_CODE.values(), _OTHER], np.float32)[at])
