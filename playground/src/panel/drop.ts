// The files of a drop, with those in its folders.

async function filesUnder(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    // With its path as its name, a glTF or a .vrt finds it in a folder beside it.
    return [new File([file], entry.fullPath.slice(1))];
  }
  const [reader, files] = [(entry as FileSystemDirectoryEntry).createReader(), [] as File[]];
  // A reader gives a folder's entries in lots, and then none.
  for (;;) {
    const lot = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (lot.length === 0) return files;
    for (const child of lot) if (!child.name.startsWith(".")) files.push(...(await filesUnder(child)));
  }
}

export async function droppedFiles({ items }: DataTransfer): Promise<File[]> {
  const dropped = [...items].filter((item) => item.kind === "file");
  const found = dropped.map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesUnder(entry) : [item.getAsFile()!];
  });
  const files = (await Promise.all(found)).flat();
  if (dropped.length > 0 && files.length === 0) throw new Error("the folder has no files");
  return files;
}
