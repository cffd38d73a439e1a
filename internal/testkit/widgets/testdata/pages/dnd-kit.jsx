import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { DndContext, KeyboardSensor, MouseSensor, TouchSensor, closestCenter, useSensor, useSensors } from '@dnd-kit/core';
import { SortableContext, arrayMove, sortableKeyboardCoordinates, useSortable } from '@dnd-kit/sortable';
import { report, root } from './common.js';

function Card({ id }) {
  const { attributes, listeners, setNodeRef, transform, transition } = useSortable({ id });
  const style = { padding: 16, margin: 8, border: '1px solid', userSelect: 'none', transition, transform: `translateY(${transform?.y ?? 0}px)` };
  return <div ref={setNodeRef} style={style} {...attributes} {...listeners}>{id}</div>;
}

function List() {
  const [cards, setCards] = useState(['Plan', 'Build', 'Ship']);
  const sensors = useSensors(
    useSensor(MouseSensor, { activationConstraint: { distance: 5 } }),
    useSensor(TouchSensor, { activationConstraint: { delay: 250, tolerance: 5 } }),
    useSensor(KeyboardSensor, { coordinateGetter: sortableKeyboardCoordinates }),
  );
  const drop = ({ active, over }) => {
    const next = arrayMove(cards, cards.indexOf(active.id), cards.indexOf(over.id));
    setCards(next);
    report(next.join());
  };
  return (
    <DndContext sensors={sensors} collisionDetection={closestCenter} onDragEnd={drop}>
      <SortableContext items={cards}>{cards.map((id) => <Card key={id} id={id} />)}</SortableContext>
    </DndContext>
  );
}

createRoot(root).render(<List />);
