// Small parts of a scene, as they arrive from Python.

export const THEME = { text: [0, 0, 0], paper: [255, 255, 255], neutral: [100, 100, 100] };

/** The first class is red, and the second blue. */
export const byClass = (codes, fields) => ({
  label: "class",
  codes: Int32Array.from(codes),
  names: ["a", "b"],
  colours: ["#c80000", "#0000c8"],
  confidence: null,
  ...fields,
});

/** Low values are blue, and high ones red. */
export const byValue = (values, fields) => ({
  label: "x",
  values: Float32Array.from(values),
  limit: 1,
  hollow: "",
  centre: 0,
  colours: ["#0000c8", "#c80000"],
  is_one_sided: false,
  ...fields,
});
