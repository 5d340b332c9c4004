// The one function that the scripts use of the Plotly that Streamlit loads.
declare const Plotly: {
  toImage(
    plot: Element,
    options: { format: "svg"; imageDataOnly: true; width: number; height: number },
  ): Promise<string>;
};
