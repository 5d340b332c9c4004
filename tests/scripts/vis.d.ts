// The part of vis-network 9.1 that the editor uses. The library comes with pyvis, without types.
declare namespace vis {
  type Point = { x: number; y: number };
  type Node = Point & { id: string; size?: number };
  type Edge = {
    id: string;
    from: string;
    to: string;
    width: number;
    dashes?: boolean | number[];
    color?: string | null;
  };
  type NodeToRender = Point & { ctx: CanvasRenderingContext2D; id: string; state: { selected: boolean } };

  class DataSet<Item extends { id: string }> {
    length: number;
    get(): Item[];
    get(id: string): Item | null;
    getIds(): string[];
    add(item: Item): string[];
    update(items: Item | Item[]): string[];
    remove(ids: string | string[]): string[];
  }

  class Network {
    constructor(container: HTMLElement, data: { nodes: DataSet<Node>; edges: DataSet<Edge> }, options: object);
    on(event: "beforeDrawing" | "afterDrawing", listener: (context: CanvasRenderingContext2D) => void): void;
    on(event: "dragStart" | "dragEnd", listener: (event: { nodes: string[] }) => void): void;
    on(event: "resize", listener: () => void): void;
    setOptions(options: object): void;
    redraw(): void;
    destroy(): void;
    getScale(): number;
    getViewPosition(): Point;
    moveTo(view: { scale: number; position: Point }): void;
    canvasToDOM(point: Point): Point;
    DOMtoCanvas(point: Point): Point;
    getPosition(node: string): Point;
    getNodeAt(point: Point): string | undefined;
    getEdgeAt(point: Point): string | undefined;
    getConnectedEdges(node: string): string[];
    getSelection(): { nodes: string[]; edges: string[] };
    selectNodes(nodes: string[], withEdges: boolean): void;
  }
}
