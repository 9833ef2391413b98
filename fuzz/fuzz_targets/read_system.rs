//! Reads arbitrary text as a coordinate system: a code, a PROJ string, well-known text or ArcInfo's keywords.

#![no_main]

mod reading;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for corner in [7.0, 465_000.0] {
        let geotransform = [corner, 0.5, 0.0, corner, 0.0, -0.5];
        let Ok(data) =
            groundline_formats::read_array(vec![1.0; 4], 2, geotransform, text, &reading::limited())
        else {
            continue;
        };
        reading::check_data(&data);
        let normal = data.map().expect("an array has a map").true_normal([corner; 2], [0.6, 0.8, 0.0]);
        assert!(normal.iter().all(|part| part.is_finite()));
    }
});
